"""`corefinery models`."""

import json
from typing import Any

from corefinery.cli.common.options import JsonOption, WorkspaceOption


def models(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the model versions that re-induction and adapt have made, and mark the one in use."""
    from corefinery.storage import promotions
    from corefinery.storage.folders import folder_url
    from corefinery.storage.workspace import Workspace

    opened = Workspace.open(workspace)
    decisions = promotions.history(opened)
    present = promotions.in_use(decisions)
    versions: list[dict[str, Any]] = [
        decision.model_dump(mode="json") | {"folder": manifest and folder_url(opened, manifest)}
        for decision in decisions
        if decision.action != "restored"
        for manifest in [opened.manifest(decision.artifact)]
    ]
    if as_json:
        print(json.dumps({"in_use": present and present.version, "versions": versions}))
        return
    for each in versions:
        mark = "*" if present and each["version"] == present.version else " "
        print(
            f"{mark} v{each['version']:<3} {each['time'][:16]}  {each['action']:<8}  "
            f"CoNLL F1 {each['dev_score']:.2f}  {each['folder'] or 'missing'}"
        )
    if not versions:
        print("No versions yet. `corefinery adapt`, or `reinduce --annotated`, makes the first.")
