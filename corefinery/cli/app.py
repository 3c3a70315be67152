"""The `corefinery` command. Commands import what they need when they run, to start quickly."""

import sys
import warnings

import typer

from corefinery.cli import inspection, stages, versions
from corefinery.cli.appositions import appositions
from corefinery.cli.convert import convert
from corefinery.cli.experiment import experiment
from corefinery.cli.resolve import resolve
from corefinery.cli.score import score
from corefinery.cli.serve import serve
from corefinery.core.errors import CorefineryError

app = typer.Typer(
    help="Coreference resolution for whole corpora.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (stages.run, stages.parse, stages.induce, stages.train, stages.evaluate):
    app.command()(command)
for command in (stages.reinduce, versions.models, versions.rollback):
    app.command()(command)
for command in (inspection.status, inspection.sql, inspection.report, inspection.gc):
    app.command()(command)
app.command()(serve)
app.command()(resolve)
app.command()(appositions)
app.command()(score)
app.command()(convert)
app.add_typer(experiment, name="experiment")


def _format_warning(message: Warning | str, *_place: object, **_line: object) -> str:
    return f"warning: {message}\n"


def main() -> None:
    warnings.formatwarning = _format_warning
    try:
        app()
    except (CorefineryError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
