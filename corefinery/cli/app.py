"""The `corefinery` program: the list of its commands, and how it reports errors."""

import io
import logging
import sys
import warnings
from collections.abc import Callable

import typer

from corefinery.cli.adapt import adapt
from corefinery.cli.appositions import appositions
from corefinery.cli.common.option_groups import with_option_groups
from corefinery.cli.convert import convert
from corefinery.cli.distil import distil
from corefinery.cli.entities import entities
from corefinery.cli.evaluate import evaluate
from corefinery.cli.export import export
from corefinery.cli.gc import gc
from corefinery.cli.induce import induce
from corefinery.cli.label import label
from corefinery.cli.link import link
from corefinery.cli.models import models
from corefinery.cli.ng2007 import ng2007
from corefinery.cli.parse import parse
from corefinery.cli.reinduce import reinduce
from corefinery.cli.report import report
from corefinery.cli.resolve import resolve
from corefinery.cli.rollback import rollback
from corefinery.cli.run import run
from corefinery.cli.score import score
from corefinery.cli.serve import serve
from corefinery.cli.speech import speech
from corefinery.cli.sql import sql
from corefinery.cli.status import status
from corefinery.cli.train import train
from corefinery.core.errors import CorefineryError
from corefinery.core.messages import TellingHandler, harmless, tell

COMMANDS: tuple[Callable[..., None], ...] = (
    run, parse, induce, train, evaluate, link, label, distil, adapt, reinduce, models, rollback,
    status, entities, export, sql, report, gc, serve, resolve, appositions, score, convert,
)  # fmt: skip
EXPERIMENTS = (ng2007, speech)

app = typer.Typer(
    help="Coreference resolution for whole corpora.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
experiment = typer.Typer(help="Reproduce a paper's tables on your data.", no_args_is_help=True)
app.add_typer(experiment, name="experiment")
for command in COMMANDS:
    app.command()(with_option_groups(command))
for command in EXPERIMENTS:
    experiment.command()(with_option_groups(command))


def _format_warning(message: Warning | str, *_place: object, **_line: object) -> str:
    return harmless(f"warning: {message}\n")


def main() -> None:
    warnings.formatwarning = _format_warning
    logging.getLogger("corefinery").addHandler(TellingHandler())
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console's own encoding, such as cp1252, lacks most of the characters in a corpus.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (CorefineryError, OSError) as error:
        tell(f"error: {error}")
        sys.exit(1)
