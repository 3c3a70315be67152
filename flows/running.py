"""What every flow does before and after its stages."""

from collections.abc import Iterator
from contextlib import contextmanager

from corefinery.tasks.artifacts import publish_summary
from corefinery.tasks.checks import check_sources
from corefinery.tasks.reporting import note
from corefinery.tasks.session import Session, open_session
from corefinery.tasks.settings import Execution


@contextmanager
def running(workspace: str | None, execution: Execution, *sources: str | None) -> Iterator[Session]:
    """Check the sources, and wait for other runs on them. A downstream flow joins its parent."""
    names = check_sources(workspace, *(source or None for source in sources))
    with open_session(workspace, execution) as session:
        session.wait_for_turn(names, lambda name: note(f"Waiting for another run on {name}."))
        is_top_level, session.is_in_flow = not session.is_in_flow, True
        yield session
        if is_top_level:
            publish_summary(session.summary)
