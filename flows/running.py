"""What every flow does before and after its stages."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from prefect.runtime import deployment, flow_run

from corefinery.core.errors import CorefineryError
from corefinery.tasks.artifacts import publish_summary
from corefinery.tasks.checks import check_sources
from corefinery.tasks.reporting import note
from corefinery.tasks.session import Session, open_session
from corefinery.tasks.settings import Execution


@contextmanager
def running(workspace: str | None, execution: Execution, *sources: str | None) -> Iterator[Session]:
    """Check the sources, and wait for other runs on them. A downstream flow joins its parent."""
    if "-" in sources and deployment.id:
        raise CorefineryError("A deployment's run has no standard input. Name a file or folder.")
    names = check_sources(workspace, *(source or None for source in sources))
    with open_session(workspace, execution) as session:
        if is_top_level := session.flow_run is None:
            session.flow_run = UUID(flow_run.id)
        session.wait_for_turn(names, lambda name: note(f"Waiting for another run on {name}."))
        yield session
        if is_top_level:
            publish_summary(session.summary)
