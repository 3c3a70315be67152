"""The versions of a workspace's model: an append-only history of promotions and rollbacks."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from uuid import uuid4

from pydantic import Field

from corefinery.core.errors import CorefineryError
from corefinery.storage.catalog import list_pointers
from corefinery.storage.manifests import Manifest, Stored
from corefinery.storage.workspace import Workspace

PROMOTIONS = "promotions"
PROMOTED, TRAINED = "promoted", "trained"


class Decision(Stored):
    action: Literal["promoted", "rejected", "restored"]
    version: int
    artifact: str
    dev_score: float
    """CoNLL F1 on the dev split when the version was trained."""
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))


def history(workspace: Workspace) -> list[Decision]:
    """Oldest first. `gc` keeps every artifact that it names."""
    decisions, owners = [], dict[int, str]()
    for decision in workspace.read_folder_json(PROMOTIONS, Decision):
        # Runs on two machines may have taken one number at once. The later record gets the next.
        version = decision.version
        while owners.setdefault(version, decision.artifact) != decision.artifact:
            version += 1
        decisions.append(decision.model_copy(update={"version": version}))
    return decisions


def record(workspace: Workspace, decision: Decision) -> Decision:
    # Numbered, not timed, so that the order does not depend on any machine's clock.
    number = len(workspace.list_files(PROMOTIONS))
    workspace.write_json(f"{PROMOTIONS}/{number:08}-{uuid4().hex}.json", decision)
    return decision


def in_use(decisions: list[Decision]) -> Decision | None:
    return next((each for each in reversed(decisions) if each.action != "rejected"), None)


def roll_back(workspace: Workspace, name: str | None = None) -> Decision:
    """Put a version back in use: by default the last promoted one before the present one."""
    decisions = history(workspace)
    present = _named(workspace, decisions, PROMOTED)
    earlier = [d for d in decisions if d.action == "promoted" and d.version < present.version]
    if not name and not earlier:
        raise CorefineryError(f"{workspace.url}: no model was promoted before v{present.version}.")
    target = _named(workspace, decisions, f"v{name.removeprefix('v')}") if name else earlier[-1]
    _manifest(workspace, target)
    restored = Decision(action="restored", **target.model_dump(exclude={"action", "time"}))
    return record(workspace, restored)


def is_version_name(name: str) -> bool:
    """Whether it names a model in the workspace. A model folder of the same name comes first."""
    is_name = re.fullmatch(rf"{TRAINED}|{PROMOTED}|v\d+", name) is not None
    return is_name and not Path(name).is_dir()


def find_version(workspace: Workspace, name: str) -> Manifest:
    """The model that `trained` (the latest), `promoted`, or a name such as `v2` stands for."""
    if name != TRAINED:
        return _manifest(workspace, _named(workspace, history(workspace), name))
    trained = [pointer.artifact for pointer in list_pointers(workspace) if pointer.role == "train"]
    found = workspace.find(trained[-1:])
    if not found:
        raise CorefineryError(f"{workspace.url} has no trained model. Run `corefinery train`.")
    return found[0]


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
