"""Whether a new model becomes the workspace's version in use."""

from collections.abc import Callable

from corefinery.storage import promotions
from corefinery.storage.activity import take_turn
from corefinery.storage.manifests import Manifest
from corefinery.storage.promotions import Decision
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.summary import Promotion


def decide_promotion(
    candidate: Manifest, score: Callable[[Manifest], float], measure: str, at_least: float = 0
) -> Promotion | None:
    """Put a new model in use, unless it scores below the present one, or below `at_least`.

    A model is judged once, so a night with nothing new does not undo a rollback.
    """
    # So that the second of two runs is compared with the first one's model.
    with take_turn(current_session().workspace, promotions.PROMOTIONS, lambda _: None):
        return _decide(candidate, score, measure, at_least)


def _decide(
    candidate: Manifest, score: Callable[[Manifest], float], measure: str, at_least: float
) -> Promotion | None:
    session = current_session()
    workspace = session.workspace
    decisions = promotions.history(workspace)
    if any(decision.artifact == candidate.id for decision in decisions):
        return None
    own, previous_score = score(candidate), None
    if previous := promotions.in_use(decisions):
        previous_score = score(promotions.find_version(workspace, promotions.PROMOTED))
    promotion = Promotion(
        promoted=own >= max(previous_score or 0, at_least),
        version=max((decision.version for decision in decisions), default=0) + 1,
        dev_score=own,
        previous_version=previous.version if previous else None,
        previous_dev_score=previous_score,
        measure=measure,
    )
    decision = Decision(
        action="promoted" if promotion.promoted else "rejected",
        version=promotion.version,
        artifact=candidate.id,
        dev_score=own,
    )
    promotions.record(workspace, decision)
    session.summary.promotion = promotion
    return promotion
