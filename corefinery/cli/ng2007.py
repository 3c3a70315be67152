"""`corefinery experiment ng2007`."""

import sys
from typing import Annotated, Literal

from corefinery.cli.flow_options import FlowOptions, InductionOptions, option, with_option_groups
from corefinery.cli.options import SOURCE_HELP
from corefinery.scoring.settings import Match, Singletons


@with_option_groups
def ng2007(
    *,
    corpus: Annotated[str, option(f"Raw text. {SOURCE_HELP}", metavar="SOURCE")] = "sample",
    annotated: Annotated[
        str, option("Documents with coreference labels.", metavar="SOURCE")
    ] = "sample",
    split: Annotated[Literal["test", "dev"], option("The documents to score.")] = "test",
    match: Annotated[Match, option("How noun phrases meet gold mentions.")] = "exact",
    singletons: Annotated[Singletons, option("Score one-mention entities?")] = "drop",
    seed: Annotated[int, option("Seeds the significance tests.", min=0)] = 0,
    options: FlowOptions,
    induction: InductionOptions,
) -> None:
    """Print the tables of Ng (2007), "Shallow Semantics for Coreference Resolution"."""
    from corefinery.cli.flow_display import describe_summary
    from corefinery.cli.flow_runner import call_flow, report_failures
    from corefinery.experiments.ng2007.settings import Ng2007Settings

    result = call_flow(
        "ng2007_flow",
        options,
        corpus=corpus,
        annotated=annotated,
        experiment=Ng2007Settings(split=split, match=match, singletons=singletons, seed=seed),
        induction=induction.settings(),
        reading=options.reading(),
        annotated_reading=options.reading(is_main_source=False),
    )
    print(result.model_dump_json() if options.as_json else result.report)
    print(describe_summary(result.summary), file=sys.stderr)
    report_failures(result.summary, options)
