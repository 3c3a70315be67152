"""What re-induction adds to the other stages: comparing lexicons, and promoting a model."""

from functools import partial

from corefinery.knowledge.tables import NOUN_CLASSES
from corefinery.storage.catalog import follow_pointer, set_pointer
from corefinery.storage.manifests import Manifest
from corefinery.storage.workspace import Workspace
from corefinery.tasks.comparison import dev_score
from corefinery.tasks.promotion import decide_promotion
from corefinery.tasks.runtime.checks import source_name
from corefinery.tasks.runtime.reporting import (
    escape,
    markdown_table,
    publish_markdown,
)
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
    stage_task,
)
from corefinery.tasks.runtime.summary import ClassChange, Promotion, Summary

REPORTED = "reported"
"""The role of the lexicon that re-induction last reported on, whatever has run since."""
MOST_ROWS = 50


@stage_task
def find_baseline(corpus: str) -> Manifest | None:
    """The lexicon to compare the new one with. Call it before inducing."""
    workspace, corpus = current_session().workspace, source_name(corpus)
    baseline = follow_pointer(workspace, corpus, REPORTED) or follow_pointer(
        workspace, corpus, "induce"
    )
    if baseline:
        # So that the changes are still reported if this run is killed after inducing.
        set_pointer(workspace, corpus, REPORTED, baseline)
    return baseline


@stage_task
def compare_lexicons(baseline: Manifest | None, lexicon: Artifact) -> list[ClassChange]:
    """Report the nouns that are new or of another class, and make the lexicon the baseline."""
    session = current_session()
    is_usable = baseline and session.workspace.find([baseline.id])
    before = _read_classes(session.workspace, baseline) if baseline and is_usable else {}
    session.summary.changes = [
        ClassChange(noun=noun, before=earlier, after=after, count=count, induced=induced)
        for noun, (after, count, induced) in _read_classes(session.workspace, lexicon).items()
        if (earlier := before[noun][0] if noun in before else None) != after
    ]
    set_pointer(session.workspace, lexicon.source, REPORTED, lexicon)
    _publish_changes(session.summary)
    return session.summary.changes


def _read_classes(workspace: Workspace, lexicon: Manifest) -> dict[str, tuple[str, int, bool]]:
    table = workspace.read(lexicon, NOUN_CLASSES, ["noun", "semantic_class", "count", "induced"])
    rows = zip(*table.to_pydict().values(), strict=True)
    return {row[0]: row[1:] for row in rows}


@stage_task
def promote_model(candidate: Artifact, annotated: Artifact) -> Promotion | None:
    """Put a new model in use, unless it scores below the present one on today's dev split."""
    return decide_promotion(candidate, partial(dev_score, annotated), "on dev")


def _publish_changes(summary: Summary) -> None:
    rows = [
        (change.noun, change.before or "new", change.now, change.count)
        for change in (summary.changes or [])[:MOST_ROWS]
    ]
    sections = [escape(line) for line in summary.describe_reinduction()]
    if rows:
        sections.append(markdown_table(("Noun", "Before", "Now", "Sightings"), rows))
    publish_markdown("changes", "New and reclassified nouns", "\n\n".join(sections))
