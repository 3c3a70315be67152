"""`corefinery gc`."""

import json
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from corefinery.cli.common.options import JsonOption, WorkspaceOption
from corefinery.cli.common.terminal import file_size
from corefinery.core.messages import harmless

if TYPE_CHECKING:
    from corefinery.storage.garbage import Garbage

_LONGEST_GRACE_HOURS = 24 * 365 * 100


def gc(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would go, and remove nothing.")
    ] = False,
    older_than: Annotated[
        float,
        typer.Option(min=0, max=_LONGEST_GRACE_HOURS, metavar="HOURS", help="Spare newer files."),
    ] = 1,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE", help="Stop keeping this source's artifacts. Repeatable."),
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove what neither a source's latest artifacts nor any model version needs."""
    from corefinery.storage.garbage import collect_garbage
    from corefinery.storage.workspace import Workspace

    opened, grace = Workspace.open(workspace), timedelta(hours=older_than)
    garbage = collect_garbage(opened, grace, forget=forget or (), dry_run=dry_run)
    outcome = {
        "dry_run": dry_run,
        "postponed": garbage.is_postponed,
        "artifacts": garbage.artifacts,
        "files": list(garbage.files),
        "bytes": sum(garbage.files.values()),
        "spared_bytes": sum(garbage.spared.values()),
    }
    print(json.dumps(outcome) if as_json else "\n".join(_describe_garbage(garbage, dry_run)))


def _describe_garbage(garbage: "Garbage", dry_run: bool) -> Iterator[str]:
    if garbage.is_postponed:
        yield "A run is under way, or was killed in the last ten minutes, so nothing is removed."
        return
    if dry_run:
        yield from map(harmless, garbage.files)
    yield (
        f"{'Would remove' if dry_run else 'Removed'} {len(garbage.artifacts):,} artifacts, "
        f"{len(garbage.files):,} files, {file_size(sum(garbage.files.values()))}."
    )
    if garbage.spared:
        size = file_size(sum(garbage.spared.values()))
        yield f"Another {size} is unused but recent; --older-than 0 removes that too."
