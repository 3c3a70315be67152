"""What a corpus adds: its stories resolved with what `induce` learns, against each story alone.

python -m benchmarks.corpus_knowledge GOLD [--corpus GOLD] [--model M] [--control]

GOLD is JSONL, a line a document: {"id", "text", "clusters": [[[start, end], ...], ...]}; or an
annotated source, of which the dev split is read. The corpus is GOLD's own texts, or those of
--corpus. The model gets the text alone. With --control, each story is also resolved with itself as
its corpus, which shows how much of the gain the other stories bring.

Schemes disagree on where a phrase ends, so a mention matches the gold one with the same start and
the nearest end. Singletons are dropped. Description recall is the share of gold phrases like "the
carmaker", of an entity with a name, that are put with that name.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from corefinery.appositions.detect import find_appositions_in_each
from corefinery.core.apposition import Apposition
from corefinery.core.document import AnnotatedMention, Clusters, Document, Span
from corefinery.core.parse import Parse
from corefinery.core.tables import table_from_rows
from corefinery.induction.counting import count_name_types, find_triples
from corefinery.induction.name_evidence import count_names
from corefinery.induction.thesaurus import find_neighbours, weigh_contexts
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.names import Names
from corefinery.knowledge.tables import NAMES, TRIPLES
from corefinery.mentions.words import PRONOUNS
from corefinery.resolvers.model import Model, load_model
from corefinery.scoring.counts import count_document
from corefinery.scoring.scores import METRICS, percentages
from corefinery.scoring.settings import ScoreSettings
from corefinery.training.examples import parse_all, read_examples

SAMPLES = 2_000
Examined = Sequence[tuple[Parse, list[Apposition]]]
Entities = list[set[Span]]
Tally = NDArray[np.float64]
"""A document's counts for the metrics, flattened; then its descriptions found, and all of them."""
_FINAL_MARK = re.compile(r"(?i)(['’]s?|[.,])?$")
_DESCRIPTION = re.compile(r"[Tt]he( [a-z0-9-]+){1,3}")


def find_appositions(corpus: Sequence[Parse]) -> Examined:
    return list(zip(corpus, find_appositions_in_each(corpus), strict=True))


def induce_names(corpus: Examined) -> Names:
    counts = Counter(row for each in corpus for row in count_names(*each))
    return Names(table_from_rows([(*row, count) for row, count in counts.items()], NAMES))


def count_triples(corpus: Examined) -> pa.Table:
    counts = Counter(triple for parse, _ in corpus for triple in find_triples(parse))
    return table_from_rows([(*row, count) for row, count in sorted(counts.items())], TRIPLES)


def induce_nouns(corpus: Examined) -> Lexicon:
    triples = count_triples(corpus)
    weights = weigh_contexts(triples, [triples])
    thesaurus = find_neighbours(weights, [weights])
    return Lexicon(count_name_types(corpus), thesaurus).with_uses([triples])


def taught(model: Model, corpus: Sequence[Parse]) -> Model:
    """The model as the `resolve` stage has it after `induce`."""
    examined = find_appositions(corpus)
    return replace(model.with_lexicon(induce_nouns(examined)), names=induce_names(examined))


def _trimmed(text: str, clusters: Clusters) -> Entities:
    def trim(start: int, end: int) -> Span:
        mark = _FINAL_MARK.search(text[start:end])
        return Span(start, end - len(mark[0] if mark else ""))

    return [{trim(mention.start, mention.end) for mention in cluster} for cluster in clusters]


def _aligned(key: Entities, response: Entities) -> Entities:
    gold, found = set().union(*key), set().union(*response)
    near = sorted((abs(k.end - r.end), r, k) for r in found for k in gold if k.start == r.start)
    moved: dict[Span, Span] = {}
    for _, own, other in near:
        if own not in moved and other in gold:
            moved[own] = other
            gold.remove(other)
    return [{moved.get(span, span) for span in entity} for entity in response]


def tally(text: str, gold: Clusters, answer: Clusters) -> Tally:
    key = [entity for entity in _trimmed(text, gold) if len(entity) > 1]
    response = _aligned(key, _trimmed(text, tuple(each for each in answer if len(each) > 1)))
    entity_of = {span: entity for entity in response for span in entity}
    described = []
    for entity in key:
        phrases = {span: text[slice(*span)] for span in entity}
        names = {
            span
            for span, phrase in phrases.items()
            if all(word[0].isupper() for word in phrase.split()[-2:])
            and phrase.lower() not in PRONOUNS
        }
        asked = [span for span in entity if names and _DESCRIPTION.fullmatch(phrases[span])]
        described += [bool(names & entity_of.get(span, set())) for span in asked]
    one, other = (
        tuple(tuple(AnnotatedMention(*span) for span in sorted(entity)) for entity in side)
        for side in (key, response)
    )
    counts = count_document(one, other, ScoreSettings(singletons="drop"))
    return np.append(counts, [sum(described), len(described)])


def figures(totals: Tally) -> Tally:
    """CoNLL F1 and description recall, for each row of summed tallies."""
    f1 = percentages(totals[:, :-2].reshape(len(totals), -1, 4))[:, METRICS.index("conll"), 2]
    return np.column_stack((f1, 100 * totals[:, -2] / np.maximum(totals[:, -1], 1)))


def report(label: str, before: Tally, after: Tally) -> None:
    """Paired 95% intervals, from resampling the documents."""
    count = len(before)
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), SAMPLES)
    low, high = np.percentile(figures(draws @ after) - figures(draws @ before), [2.5, 97.5], axis=0)
    old, new = (figures(each.sum(0, keepdims=True))[0] for each in (before, after))
    for at, metric in enumerate(("CoNLL", f"description recall (of {before[:, -1].sum():.0f})")):
        change = f"{new[at] - old[at]:+.1f} [{low[at]:+.1f}, {high[at]:+.1f}]"
        print(f"{label}, {metric}: {old[at]:.1f} to {new[at]:.1f}, {change}", flush=True)


def compare(
    model: Model, stories: Sequence[tuple[Parse, Clusters]], corpus: Sequence[Parse], control: bool
) -> None:
    def tallies(resolver: Model, own: Sequence[tuple[Parse, Clusters]]) -> Tally:
        answers = zip(own, resolver.resolve_each([(parse, None) for parse, _ in own]), strict=True)
        return np.array([tally(p.text, gold, found.clusters(p)) for (p, gold), found in answers])

    alone, informed = tallies(model, stories), tallies(taught(model, corpus), stories)
    report("against each story alone", alone, informed)
    if control:
        own = [tallies(taught(model, [story[0]]), [story]) for story in stories]
        report("against each story as its own corpus", np.concatenate(own), informed)


def read_stories(source: str) -> list[tuple[Parse, Clusters]]:
    if not source.endswith(".jsonl"):
        return [(e.parse, e.annotation.clusters) for e in read_examples(source, "dev", raw=True)]
    rows = [json.loads(line) for line in Path(source).read_text("utf-8").splitlines()]
    gold = [tuple(tuple(AnnotatedMention(*m) for m in c) for c in row["clusters"]) for row in rows]
    return list(zip(parse_all(Document(row["id"], row["text"]) for row in rows), gold, strict=True))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold")
    options.add_argument("--corpus")
    options.add_argument("--model")
    options.add_argument("--control", action="store_true")
    arguments = options.parse_args()
    stories = read_stories(arguments.gold)
    corpus = [p for p, _ in (read_stories(arguments.corpus) if arguments.corpus else stories)]
    compare(load_model(arguments.model), stories, corpus, arguments.control)


if __name__ == "__main__":
    main()
