"""`corefinery experiment ng2007`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_experiment
from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import SOURCE_HELP, FlowOptions, InductionOptions, option
from corefinery.experiments.ng2007.settings import Ng2007Settings


def ng2007(
    *,
    corpus: Annotated[str, option(f"Raw text. {SOURCE_HELP}", metavar="SOURCE")] = "sample",
    annotated: Annotated[
        str, option("Documents with coreference labels.", metavar="SOURCE")
    ] = "sample",
    experiment: Annotated[Ng2007Settings, Group()],
    options: FlowOptions,
    induction: InductionOptions,
) -> None:
    """Print the tables of Ng (2007), "Shallow Semantics for Coreference Resolution"."""
    run_experiment(
        "ng2007_flow",
        options,
        corpus=corpus,
        annotated=annotated,
        experiment=experiment,
        induction=induction,
        reading=options.reading,
        annotated_reading=options.secondary_reading,
    )
