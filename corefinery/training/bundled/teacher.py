"""Adapt the encoder of a neural model, on gold and model-labelled text. This makes `accurate`."""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from rich.progress import Progress

from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import load_model
from corefinery.training.adapters import train_adapters
from corefinery.training.examples import read_examples, read_passages
from corefinery.training.lessons import gold_lessons

_GOLD_PASSES = 2


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("start", help="A neural model's folder.")
    options.add_argument("output", type=Path)
    for name in ("annotated", "auxiliary", "supplement"):
        options.add_argument(f"--{name}", required=True, metavar="SOURCE")
    options.add_argument("--checkpoint", type=Path, required=True, help="It resumes from here.")
    arguments = options.parse_args()

    parser, start = load_parser(ParserSettings()), load_model(arguments.start)
    lessons = gold_lessons(
        read_examples(arguments.annotated, "train"),
        read_examples(arguments.auxiliary, "train"),
        read_passages(parser),
        _GOLD_PASSES,
        read_examples(arguments.supplement, "train"),
    )
    with Progress() as bars:
        model = train_adapters(
            start,
            lessons,
            read_examples(arguments.annotated, "dev"),
            parser,
            arguments.checkpoint,
            lambda total: partial(bars.advance, bars.add_task("Training", total=total)),
        )
    data = f"{start.info.data}; then with adapters, and model-labelled text"
    replace(model, info=model.info.model_copy(update={"data": data})).save(arguments.output)
    arguments.checkpoint.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
