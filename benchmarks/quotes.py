"""Speakers of quotations from raw text, and what finding them costs.

python -m benchmarks.quotes [--polnear polnear/dev.jsonl] [--litbank litbank-quotes/dev.jsonl]
    [--model M]

Both files have one document a line, with `id`, `text` and `quotes`. PolNeAR's quotes have `spans`,
`speaker_spans` and `type`. LitBank's have `start`, `end` and `speaker_cluster`, which indexes the
document's `clusters` of `[start, end]` pairs.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from statistics import fmean, harmonic_mean
from typing import Any, NamedTuple

from corefinery.appositions.detect import find_appositions_in_each
from corefinery.core.document import AnnotatedMention, Clusters, Document
from corefinery.core.parse import Parse
from corefinery.core.resolution import Resolution
from corefinery.core.result import Phrase, Quote, Result
from corefinery.entities.assemble import build_result
from corefinery.quotes.attribution import with_quotations
from corefinery.resolvers.model import Model, load_model
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings
from corefinery.training.examples import parse_all

Gold = dict[str, Any]


class Answer(NamedTuple):
    gold: Gold
    parse: Parse
    linked: Resolution
    """The resolver's own answer, before quotations."""
    resolution: Resolution
    result: Result


def answer_all(model: Model, path: Path) -> list[Answer]:
    """Take the steps of `resolve_parses` one by one, and print the share that quotations take."""
    with path.open(encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines]
    parses = parse_all(Document(gold["id"], gold["text"]) for gold in documents)
    answers, quoting, began = [], 0.0, time.process_time()
    for gold, parse, found in zip(documents, parses, find_appositions_in_each(parses), strict=True):
        linked = model.linker.resolve(parse, model.lexicon, None)
        quoting -= time.process_time()
        resolution = with_quotations(parse, linked, model.lexicon)
        quoting += time.process_time()
        result = build_result(parse, resolution, found, singletons=True)
        answers.append(Answer(gold, parse, linked, resolution, result))
    rest = time.process_time() - began - quoting
    print(f"{path}: {len(answers)} documents")
    print(f"  quotations add {quoting / rest:.1%} to resolving's {rest:.1f} CPU-seconds")
    return answers


def overlaps(found: Quote | Phrase, spans: Iterable[Sequence[int]]) -> bool:
    return any(max(found.start, start) < min(found.end, end) for start, end in spans)


def agrees(quote: Quote, gold: Gold) -> bool:
    is_speaker = quote.speaker is not None and overlaps(quote.speaker, gold["speaker_spans"])
    return is_speaker and overlaps(quote, gold["spans"])


def report_polnear(answers: Sequence[Answer]) -> None:
    """Precision is over quotations with a speaker, and recall over direct ones that have one."""
    outcomes: dict[float, list[bool]] = defaultdict(list)
    recalled = []
    for answer in answers:
        golds = [gold for gold in answer.gold["quotes"] if gold["speaker_spans"]]
        quotes = [quote for quote in answer.result.quotes if quote.speaker]
        for quote in quotes:
            outcomes[quote.confidence].append(any(agrees(quote, gold) for gold in golds))
        direct = (gold for gold in golds if gold["type"] == "direct")
        recalled += [any(agrees(quote, gold) for quote in quotes) for gold in direct]
    precision, recall = fmean(o for own in outcomes.values() for o in own), fmean(recalled)
    f1 = harmonic_mean([precision, recall])
    print(f"  precision {100 * precision:.1f}, recall {100 * recall:.1f}, F1 {100 * f1:.1f}")
    _report_confidences(outcomes)


def gold_speaker(gold: Gold, quote: Quote) -> int | None:
    """The gold cluster of the mention that is most like the speaker's phrase."""
    if (phrase := quote.speaker) is None:
        return None
    misfits = [
        (abs(start - phrase.start) + abs(end - phrase.end), number)
        for number, cluster in enumerate(gold["clusters"])
        for start, end in cluster
        if overlaps(phrase, [(start, end)])
    ]
    return min(misfits)[1] if misfits else None


def predicted_speaker(gold: Gold, quote: Quote) -> Hashable:
    """The speaker's entity, or the words of a phrase that is no mention."""
    return quote.speaker and (quote.speaker.text if quote.entity is None else quote.entity)


def speakers_b_cubed(answers: Sequence[Answer], who: Callable[[Gold, Quote], Hashable]) -> float:
    """B³ of the gold quotations grouped by speaker. One that is missed or has none stands alone."""
    documents = []
    for answer in answers:
        key, response = [], []
        for gold in answer.gold["quotes"]:
            span, quote = (gold["start"], gold["end"]), _found(answer, gold)
            speaker = who(answer.gold, quote) if quote else None
            key.append((gold["speaker_cluster"], span))
            response.append((span if speaker is None else speaker, span))
        documents.append((_grouped(key), _grouped(response)))
    return score_clusters(documents, ScoreSettings(singletons="keep")).f1("b_cubed")


def report_litbank(answers: Sequence[Answer]) -> None:
    outcomes: dict[float, list[bool]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for answer in answers:
        for gold in answer.gold["quotes"]:
            quote = _found(answer, gold)
            counts.update(gold=1, found=quote is not None)
            if quote and quote.speaker:
                is_right = gold_speaker(answer.gold, quote) == gold["speaker_cluster"]
                outcomes[quote.confidence].append(is_right)
                counts.update(right=is_right)
    print(
        f"  {counts['gold']} quotations: {counts['found']} found, {counts['right']} speakers right"
    )
    for clusters, who in (("predicted", predicted_speaker), ("gold", gold_speaker)):
        print(f"  B³ over speakers, by {clusters} clusters: {speakers_b_cubed(answers, who):.1f}")
    _report_confidences(outcomes)
    keys = [
        _grouped((n, span) for n, spans in enumerate(answer.gold["clusters"]) for span in spans)
        for answer in answers
    ]
    before = (answer.linked.clusters(answer.parse) for answer in answers)
    after = (answer.resolution.clusters(answer.parse) for answer in answers)
    settings = ScoreSettings(singletons="drop")
    for when, responses in (("before", before), ("after", after)):
        conll = score_clusters(zip(keys, responses, strict=True), settings).conll
        print(f"  CoNLL F1 {when} I and you are joined: {conll:.1f} ({settings.describe()})")


def _found(answer: Answer, gold: Gold) -> Quote | None:
    """The quotation that covers the middle of a gold one."""
    middle = (gold["start"] + gold["end"]) // 2
    return next(
        (quote for quote in answer.result.quotes if quote.start <= middle < quote.end), None
    )


def _grouped(labelled: Iterable[tuple[Hashable, Sequence[int]]]) -> Clusters:
    groups = defaultdict(list)
    for label, (start, end) in labelled:
        groups[label].append(AnnotatedMention(start, end))
    return tuple(map(tuple, groups.values()))


def _report_confidences(outcomes: dict[float, list[bool]]) -> None:
    for confidence, own in sorted(outcomes.items(), reverse=True):
        print(f"  {len(own)} speakers of confidence {confidence:.2f}: {fmean(own):.0%} right")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--polnear", type=Path)
    options.add_argument("--litbank", type=Path)
    options.add_argument("--model")
    arguments = options.parse_args()
    if not arguments.polnear and not arguments.litbank:
        options.error("give --polnear or --litbank")
    model = load_model(arguments.model)
    if arguments.polnear:
        report_polnear(answer_all(model, arguments.polnear))
    if arguments.litbank:
        report_litbank(answer_all(model, arguments.litbank))


if __name__ == "__main__":
    main()
