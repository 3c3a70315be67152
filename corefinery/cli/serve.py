"""`corefinery serve`."""

from typing import Annotated

import typer

from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import WorkspaceOption
from corefinery.deployments.settings import Address, Reinduction


def serve(
    *,
    address: Annotated[Address, Group()],
    workspace: WorkspaceOption = None,
    reinduction: Annotated[Reinduction, Group("Scheduled re-induction")],
) -> None:
    """Start Prefect's server and UI, or join PREFECT_API_URL's, and serve every flow."""
    from corefinery.deployments.launching import serve_until_stopped

    raise typer.Exit(serve_until_stopped(address, workspace, reinduction))
