"""`corefinery status`."""

import json
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import TYPE_CHECKING

from corefinery.cli.common.options import JsonOption, WorkspaceOption
from corefinery.cli.common.terminal import file_size
from corefinery.core.messages import harmless

if TYPE_CHECKING:
    from corefinery.storage.status import ArtifactStatus

_AGE_UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "min": timedelta(minutes=1)}


def status(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List each source's latest artifacts with their rows, size, age and inputs."""
    from corefinery.cli.common.tables import print_table
    from corefinery.storage.activity import active_runs
    from corefinery.storage.status import list_artifacts
    from corefinery.storage.workspace import DATA, Workspace

    opened = Workspace.open(workspace)
    artifacts, runs = list_artifacts(opened), len(active_runs(opened))
    size = sum(opened.list_files(DATA).values())
    if as_json:
        listed = [artifact.model_dump(mode="json") for artifact in artifacts]
        totals = {"workspace": opened.url, "bytes": size, "active_runs": runs}
        print(json.dumps(totals | {"artifacts": listed}))
        return
    print(
        harmless(f"{opened.url}: {file_size(size)}") + (f"; runs under way: {runs}" if runs else "")
    )
    for source, group in groupby(artifacts, lambda artifact: artifact.source):
        print(f"\n{harmless(source)}")
        headings = "stage", "rows", "size", "age", "made from"
        print_table(headings, (_status_row(each, artifacts) for each in group), numeric={2, 3})
    if not artifacts:
        print("No stage has finished yet.")
    elif any(artifact.state != "ok" for artifact in artifacts):
        print("\nTo renew an outdated or damaged artifact, run the command that made it again.")
    if not all(artifact.current for artifact in artifacts):
        print(
            "\n* Not what `sql` and `report` show by default; see their --corpus and --annotated."
        )


def _status_row(artifact: "ArtifactStatus", latest: "list[ArtifactStatus]") -> tuple[str, ...]:
    from corefinery.storage.status import name_input

    stage = artifact.stage + ("" if artifact.current else "*")
    inputs = [name_input(name, latest) for name in artifact.made_from.values()]
    parser_model = artifact.settings.get("parser", "").split("/")[1:2]
    return (
        stage if artifact.state == "ok" else f"{stage}\n({artifact.state})",
        "\n".join(f"{rows:,} {table}" for table, rows in artifact.rows.items() if rows),
        file_size(artifact.bytes),
        _age(datetime.now(UTC) - artifact.created),
        "\n".join(inputs or ["the source", *parser_model]),
    )


def _age(age: timedelta) -> str:
    return next(
        (f"{age // unit} {name}" for name, unit in _AGE_UNITS.items() if age >= unit), "now"
    )
