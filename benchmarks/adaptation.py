"""What `corefinery adapt` changes, against the teacher and against gold.

python -m benchmarks.adaptation SOURCE [--words N] [--elsewhere GOLD]
python -m benchmarks.adaptation GOLD.jsonl --gold [--corrections N] [--words N] [--elsewhere GOLD]

Of a raw SOURCE, about 20,000 words are held out, and compared with the teacher's answers. With
--gold, the model adapts to all the texts, and sees the clusters of only N evenly spaced documents.
The others are scored. --elsewhere scores another set too, to show what is forgotten. Matching and
intervals are those of `benchmarks.corpus_knowledge`.
"""

import argparse
from collections.abc import Sequence

import numpy as np

from benchmarks.corpora import write_rows
from benchmarks.corpus_knowledge import read_stories, report, tally
from benchmarks.measuring import bench, flow_command, measure, show
from corefinery.core.document import AnnotatedMention, Clusters, Document, Record
from corefinery.core.parse import Parse
from corefinery.formats.reading import read_source
from corefinery.resolvers.model import Model, load_model
from corefinery.training.examples import parse_all

HELD_OUT_WORDS = 20_000
Stories = Sequence[tuple[Parse, Clusters]]


def answered(model: Model, parses: Sequence[Parse]) -> Stories:
    return [(parse, model.resolve(parse).clusters(parse)) for parse in parses]


def compare(label: str, stories: Stories, before: Model, after: Model) -> None:
    tallies = (
        np.array([tally(p.text, key, model.resolve(p).clusters(p)) for p, key in stories])
        for model in (before, after)
    )
    report(f"{label}, {len(stories)} documents", *tallies)


def span_fields(mention: AnnotatedMention) -> dict[str, int]:
    return {"start": mention.start, "end": mention.end}


def hold_out(source: str) -> tuple[list[str], list[Parse]]:
    """The texts to adapt to, and the parses of the others."""
    texts = [each.document.text for each in read_source(source) if isinstance(each, Record)]
    stride = max(sum(len(text.split()) for text in texts) // HELD_OUT_WORDS, 2)
    kept = [text for number, text in enumerate(texts) if number % stride]
    return kept, parse_all(Document("", text) for text in texts[::stride])


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--gold", action="store_true")
    options.add_argument("--corrections", type=int, default=0)
    options.add_argument("--words", type=int)
    options.add_argument("--elsewhere")
    options.add_argument("--workers", type=int, default=2)
    arguments = options.parse_args()

    stories = read_stories(arguments.source) if arguments.gold else []
    given = np.linspace(0, len(stories), arguments.corrections, endpoint=False, dtype=int).tolist()
    scored = [story for number, story in enumerate(stories) if number not in given]
    if stories:
        texts, parses = [parse.text for parse, _ in stories], [parse for parse, _ in scored]
    else:
        texts, parses = hold_out(arguments.source)
    with bench() as folder:
        corpus = write_rows(({"text": text} for text in texts), folder / "corpus.jsonl")
        command = ["adapt", corpus, "--output", folder / "model"]
        command += ["--words", arguments.words] if arguments.words else []
        if given:
            corrected: list[dict[str, object]] = [
                {"text": parse.text, "clusters": [[*map(span_fields, c)] for c in clusters]}
                for parse, clusters in map(stories.__getitem__, given)
            ]
            command += ["--corrections", write_rows(corrected, folder / "corrections.jsonl")]
        flow = flow_command(*command, workspace=folder / "tables", workers=arguments.workers)
        cost = measure("corefinery", *flow)
        show(f"adapt: {cost}; its own check: {cost.summary['adaptation']}")
        models = load_model("fast"), load_model(folder / "model")
    compare("against the teacher", answered(load_model("accurate"), parses), *models)
    if scored:
        compare("against gold", scored, *models)
    if arguments.elsewhere:
        compare(arguments.elsewhere, read_stories(arguments.elsewhere), *models)


if __name__ == "__main__":
    main()
