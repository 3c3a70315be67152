"""The versions of a workspace's model: an append-only history of promotions and rollbacks."""

import re
from datetime import UTC, datetime
from typing import Literal
from uuid import uuid4

from pydantic import Field

from corefinery.errors import CorefineryError
from corefinery.storage.manifests import Manifest, Stored
from corefinery.storage.workspace import Workspace

PROMOTIONS = "promotions"
PROMOTED = "promoted"


class Decision(Stored):
    action: Literal["promoted", "rejected", "restored"]
    version: int
    artifact: str
    dev_score: float
    """CoNLL F1 on the dev split when the version was trained."""
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))


def history(workspace: Workspace) -> list[Decision]:
    """Oldest first. `gc` keeps every artifact that it names."""
    return workspace.read_folder_json(PROMOTIONS, Decision)


def record(workspace: Workspace, decision: Decision) -> Decision:
    # Numbered, not timed, so that the order does not depend on any machine's clock.
    number = len(workspace.list_files(PROMOTIONS))
    workspace.write_json(f"{PROMOTIONS}/{number:08}-{uuid4().hex}.json", decision)
    return decision


def in_use(decisions: list[Decision]) -> Decision | None:
    return next((each for each in reversed(decisions) if each.action != "rejected"), None)


def roll_back(workspace: Workspace, version: int | None = None) -> Decision:
    """Put a version back in use: by default the last promoted one before the present one."""
    decisions = history(workspace)
    present = _named(workspace, decisions, PROMOTED)
    if version is None:
        promoted = [each.version for each in decisions if each.action == "promoted"]
        version = max((number for number in promoted if number < present.version), default=None)
    if version is None:
        raise CorefineryError(f"{workspace.url}: no model was promoted before v{present.version}.")
    target = _named(workspace, decisions, f"v{version}")
    _manifest(workspace, target)
    restored = Decision(action="restored", **target.model_dump(exclude={"action", "time"}))
    return record(workspace, restored)


def is_version_name(name: str) -> bool:
    return re.fullmatch(rf"{PROMOTED}|v\d+", name) is not None


def find_version(workspace: Workspace, name: str) -> Manifest:
    """The model that `promoted`, or a name such as `v2`, stands for."""
    return _manifest(workspace, _named(workspace, history(workspace), name))


def _named(workspace: Workspace, decisions: list[Decision], name: str) -> Decision:
    versions = {f"v{each.version}": each for each in decisions}
    decision = in_use(decisions) if name == PROMOTED else versions.get(name)
    if decision is None:
        remedy = (
            f"It has {', '.join(versions)}."
            if versions
            else "`corefinery reinduce CORPUS --annotated SOURCE` trains and promotes one."
        )
        raise CorefineryError(f"{workspace.url} has no model named {name}. {remedy}")
    return decision


def _manifest(workspace: Workspace, decision: Decision) -> Manifest:
    found = workspace.find([decision.artifact])
    if not found:
        raise CorefineryError(
            f"{workspace.url}: the files of model v{decision.version} are missing or damaged. "
            "Choose another with `corefinery rollback --to VERSION`."
        )
    return found[0]
