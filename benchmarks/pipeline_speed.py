"""The flow commands, start to exit, against stock spaCy in the same run.

python -m benchmarks.pipeline_speed [SOURCE] [--baseline-every 1] [--cold | --short WORDS]

With `--baseline-every N`, stock spaCy parses every Nth story, and the time of its `nlp.pipe` is
scaled up by words.
"""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise
from pathlib import Path

from benchmarks.corpora import first_words, read_rows, write_rows
from benchmarks.measuring import Cost, bench, flow_command, measure, show
from corefinery.core.document import Document
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.training.examples import parse_all

MODELS = "ranker", "fast"
INDEPENDENT_EVERY = 10


def run(*arguments: object, workspace: Path, workers: int | None = 2) -> Cost:
    return measure("corefinery", *flow_command(*arguments, workspace=workspace, workers=workers))


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def time_stock(folder: Path, texts: list[str], every: int, processes: int) -> float:
    """Seconds for all the texts. Starting Python and loading the model count once."""
    (path := folder / "texts.json").write_text(json.dumps(texts[::every]))
    cost = measure("benchmarks.stock_spacy", find_spacy_model(None).folder, path, processes)
    piping, scale = float(cost.output), count_words(texts) / count_words(texts[::every])
    return cost.seconds - piping + scale * piping


def independent_gain(folder: Path, texts: list[str]) -> float:
    """How much more two separate processes parse than one, with their models already loaded."""
    (path := folder / "texts.json").write_text(json.dumps(texts[::INDEPENDENT_EVERY]))

    def parse(_: int) -> float:
        return float(measure("benchmarks.bare_parser", path).output)

    with ThreadPoolExecutor(2) as threads:
        together = list(threads.map(parse, range(2)))
    alone = parse(0)
    return sum(alone / seconds for seconds in together)


def compare_with_stock(source: str, folder: Path, baseline_every: int) -> None:
    texts = [row["text"] for row in read_rows(source)]
    show(f"{len(texts):,} stories, {count_words(texts):,} words")
    baseline = time_stock(folder, texts, baseline_every, 1)
    show(f"stock spaCy: {baseline:.1f} s")
    show(f"with n_process=2: {time_stock(folder, texts, baseline_every, 2):.1f} s")

    two = run("parse", source, workspace=folder / "two")
    show(f"parse: {two}; {baseline / two.seconds:.2f} times the baseline's speed")
    one = run("parse", source, workspace=folder / "one", workers=1)
    show(f"parse, one worker: {one}; two are {one.seconds / two.seconds:.2f} times as fast")
    show(f"two independent processes: {independent_gain(folder, texts):.2f} times one")
    for model in MODELS:
        for label in ("run", "run again"):
            cost = run("run", "--corpus", source, "--model", model, workspace=folder / model)
            show(f"{label}, {model}: {cost} ({cost.stages})")
            show(f"  {cost.seconds / baseline:.1%} of the baseline's time")


def compare_lengths(source: str, folder: Path, words: int) -> None:
    """Whole stories against their sentences, less the cost of a run on a single sentence."""
    stories = list(first_words(read_rows(source), words))
    sentences = [
        {"text": parse.span_text(*bounds)}
        for parse in parse_all(Document("", row["text"]) for row in stories)
        for bounds in pairwise(parse.sentence_bounds.tolist())
    ]
    corpora = {"fixed": list(islice(sentences, 1)), "long": stories, "short": sentences}
    for model in MODELS:
        seconds = {}
        for name, rows in corpora.items():
            corpus = write_rows(rows, folder / f"{name}.jsonl")
            cost = run("run", "--corpus", corpus, "--model", model, workspace=folder / model / name)
            show(f"{model}, {len(rows):,} documents: {cost} ({cost.stages})")
            seconds[name] = cost.core_seconds
        fixed, long, short = seconds.values()
        show(f"  sentences cost {(short - fixed) / (long - fixed):.2f} times as much CPU time")


def time_cold_commands(folder: Path) -> None:
    """With one sentence to parse, all of a command's time is its fixed cost."""
    (source := folder / "story.txt").write_text("Ann Lee, a broker, said that she would sell.")
    no_server = {"PREFECT_API_URL": "", "PREFECT_HOME": str(folder / "cold")}
    cases = {"running server": {}, "no server, first ever": no_server, "no server": no_server}
    for number, (label, variables) in enumerate(cases.items()):
        command = flow_command("parse", source, workspace=folder / f"cold-{number}", workers=None)
        show(f"one sentence, {label}: {measure('corefinery', *command, variables=variables)}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="reuters-21578")
    options.add_argument("--baseline-every", type=int, default=1)
    options.add_argument("--cold", action="store_true", help="only the fixed cost of a command")
    options.add_argument("--short", type=int, metavar="WORDS", help="only that of short documents")
    arguments = options.parse_args()
    with bench() as folder:
        if arguments.cold:
            time_cold_commands(folder)
        elif arguments.short:
            compare_lengths(arguments.source, folder, arguments.short)
        else:
            compare_with_stock(arguments.source, folder, arguments.baseline_every)


if __name__ == "__main__":
    main()
