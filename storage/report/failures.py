"""Why documents were left out, for each source."""

from collections.abc import Iterable

from corefinery.storage.manifests import Manifest
from corefinery.storage.report.query import Row, select
from corefinery.storage.schemas import FAILURES
from corefinery.storage.views import connect_to_files
from corefinery.storage.workspace import Workspace

MOST_REASONS = 10

_REASONS = """
    SELECT *, sum(documents) OVER () AS total
    FROM (
        SELECT stage, left(reason, 300) AS reason, count(*) AS documents,
               min(document_id) AS example
        FROM (SELECT DISTINCT * FROM failures) GROUP BY ALL
    )
    ORDER BY documents DESC, stage, reason LIMIT $most
"""


def read_failures(workspace: Workspace, artifacts: Iterable[Manifest]) -> list[Row]:
    """The commonest reasons in one source's artifacts, each with the `total` of all reasons."""
    files = [file for each in artifacts for file in each.tables.get(FAILURES.name, ()) if file.rows]
    if not files:
        return []
    with connect_to_files(workspace, {FAILURES: files}) as database:
        return select(database, _REASONS, most=MOST_REASONS)
