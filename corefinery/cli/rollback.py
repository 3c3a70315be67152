"""`corefinery rollback`."""

from typing import Annotated

from corefinery.cli.common.options import WorkspaceOption, option


def rollback(
    to: Annotated[str | None, option("Such as v2. By default the one promoted before.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Make `--model promoted` mean an earlier version again."""
    from corefinery.storage.promotions import roll_back
    from corefinery.storage.workspace import Workspace

    print(f"Model v{roll_back(Workspace.open(workspace), to).version} is now in use.")
