"""`corefinery label`."""

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import FlowOptions, SourceArgument, TeacherOption


def label(
    source: SourceArgument, *, teacher: TeacherOption = "accurate", options: FlowOptions
) -> None:
    """Store a teacher's mentions and probabilities for a corpus. Only new texts are labelled."""
    run_flow("label_flow", options, corpus=source, teacher=teacher, reading=options.reading)
