"""How often a replacement is right, at each threshold, and what rewriting does for BM25 search.

python -m benchmarks.rewriting GOLD.jsonl [GOLD.jsonl ...] [--model M]

GOLD has a line a document: {"id", "text", "clusters": [[[start, end], ...], ...]}. The model gets
the text alone. Schemes disagree on where a phrase ends, so a mention matches the gold one with the
same start and the nearest end. Singletons are dropped.

A replacement is right if the mention that its words come from is in the gold entity of the mention
that it replaces. Recall is over the third-person pronouns whose gold entity has another phrase.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.retrieval import Labelled, report_retrieval
from corefinery.core.document import Document, Record, Span
from corefinery.core.edits import DESCRIPTION, PRONOUN, RECOMMENDED_THRESHOLD, SURNAME
from corefinery.core.errors import Failure
from corefinery.mentions.words import PRONOUNS
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import Model, load_model
from corefinery.resolving import resolve_records

THRESHOLDS = sorted({0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, RECOMMENDED_THRESHOLD})
WANTED_PRECISION = 0.95
THIRD_PERSON = re.compile(r"(?i)he|him|his|she|hers?|its?|they|them|theirs?")
_FINAL_MARK = re.compile(r"(?i)(['’]s?|[.,])$")


class Verdict(NamedTuple):
    kind: str
    confidence: float
    is_right: bool


class Match(NamedTuple):
    """A mention as the gold has it, or as it stands with no `entity`."""

    text: str
    entity: int | None


def judge(document: Labelled) -> Iterator[Verdict]:
    """One verdict for each mention that can be replaced."""
    result = document.result
    text, gold_of = result.text, _match_mentions(document)
    for change in (*result.replacements, *result.expansions):
        assert change.entity is not None
        cluster = result.clusters[change.entity]
        replaced = cluster[change.mention or 0]
        is_pronoun = THIRD_PERSON.fullmatch(text, change.start, change.end)
        if change.kind == PRONOUN and not is_pronoun:
            continue
        words = set(re.findall(r"\w\w+", change.text.lower())) - {"the"}
        others = (gold_of[each.start, each.end] for each in cluster if each is not replaced)
        shared = {
            each: len(words & set(re.findall(r"\w+", each.text.lower())))
            for each in others
            if each.text.lower() not in PRONOUNS
        }
        most = max(shared.values(), default=0)
        sources = {each.entity for each, count in shared.items() if count == most}
        own = gold_of[replaced.start, replaced.end].entity
        yield Verdict(change.kind, change.confidence, own is not None and own in sources)


def _match_mentions(document: Labelled) -> dict[tuple[int, int], Match]:
    """The match of each predicted mention."""
    text = document.result.text

    def bare_end(start: int, end: int) -> int:
        return start + len(_FINAL_MARK.sub("", text[start:end]))

    by_start = defaultdict(list)
    for entity, cluster in enumerate(document.clusters):
        for start, end in cluster:
            by_start[start].append((bare_end(start, end), entity))
    pairs = sorted(
        (abs(end - bare_end(each.start, each.end)), Span(each.start, each.end), end, entity)
        for cluster in document.result.clusters
        for each in cluster
        for end, entity in by_start[each.start]
    )
    mentions = (each for cluster in document.result.clusters for each in cluster)
    matches = {(each.start, each.end): Match(each.text, None) for each in mentions}
    taken = set()
    for _, span, end, entity in pairs:
        if matches[span].entity is None and (span.start, end) not in taken:
            matches[span] = Match(text[span.start : end], entity)
            taken.add((span.start, end))
    return matches


def count_pronouns(document: Labelled) -> int:
    phrases = ([document.result.text[slice(*span)] for span in c] for c in document.clusters)
    named = (each for each in phrases if any(phrase.lower() not in PRONOUNS for phrase in each))
    return sum(bool(THIRD_PERSON.fullmatch(phrase)) for each in named for phrase in each)


def report_curve(documents: Sequence[Labelled]) -> None:
    verdicts = [verdict for document in documents for verdict in judge(document)]
    pronouns = sum(map(count_pronouns, documents))
    print(f"{pronouns} pronouns to replace\n")
    print("| Threshold | Pronouns: precision | Recall | Descriptions right | Surnames right |")
    print("|---|---|---|---|---|")
    for threshold in THRESHOLDS:
        made = Counter(v.kind for v in verdicts if v.confidence >= threshold)
        right = Counter(v.kind for v in verdicts if v.confidence >= threshold and v.is_right)
        share = {kind: 100 * right[kind] / count for kind, count in made.items()}
        cells = [f"{share.get(PRONOUN, 0):.1f}", f"{100 * right[PRONOUN] / max(pronouns, 1):.1f}"]
        cells += [f"{share.get(kind, 0):.1f} of {made[kind]}" for kind in (DESCRIPTION, SURNAME)]
        print(f"| {threshold:g} | {' | '.join(cells)} |")
    for threshold in (step / 100 for step in range(101)):
        kept = [v.is_right for v in verdicts if v.kind == PRONOUN and v.confidence >= threshold]
        if kept and sum(kept) >= WANTED_PRECISION * len(kept):
            print(f"\nPrecision reaches {WANTED_PRECISION:.0%} at {threshold}, ", end="")
            print(f"with recall {sum(kept) / pronouns:.1%}. Recommended: {RECOMMENDED_THRESHOLD}.")
            break


def resolve_gold(path: Path, model: Model) -> Iterator[Labelled]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    records = (Record(Document(row["id"], row["text"])) for row in rows)
    outcomes = resolve_records(model, load_parser(ParserSettings()), records)
    for row, outcome in zip(rows, outcomes, strict=True):
        if isinstance(outcome, Failure):
            raise SystemExit(f"{outcome.document_id}: {outcome.reason}")
        clusters = [[Span(*span) for span in each] for each in row["clusters"] if len(each) > 1]
        yield Labelled(outcome.parse, outcome.result, clusters)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gold", type=Path, nargs="+")
    options.add_argument("--model")
    options.add_argument(
        "--threshold", type=float, default=RECOMMENDED_THRESHOLD, help="For the search."
    )
    arguments = options.parse_args()
    model = load_model(arguments.model)
    for path in arguments.gold:
        print(f"\n## {path}\n")
        documents = list(resolve_gold(path, model))
        report_curve(documents)
        report_retrieval(documents, arguments.threshold)


if __name__ == "__main__":
    main()
