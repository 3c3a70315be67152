"""`corefinery experiment`."""

import typer

from corefinery.cli.ng2007 import ng2007
from corefinery.cli.speech import speech

experiment = typer.Typer(help="Reproduce a paper's tables on your data.", no_args_is_help=True)
experiment.command()(ng2007)
experiment.command()(speech)
