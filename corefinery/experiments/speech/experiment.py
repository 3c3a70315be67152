"""The experiment: every system under every condition, as rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from corefinery.core.document import Document, Split
from corefinery.core.errors import CorefineryError
from corefinery.experiments.speech.alignment import Alignment, align
from corefinery.experiments.speech.cases import Analyser, Case
from corefinery.experiments.speech.evaluation import break_down_errors, score_answers, score_sets
from corefinery.experiments.speech.results import ASR, AUTOMATIC, GOLD, SAME_PART, Results
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.experiments.speech.systems import RAW_PHRASES, System, train_systems
from corefinery.parsing.transcripts.trees import Tree
from corefinery.training.transcripts.utterance import Documents, Utterance, from_iob

Corpus = Mapping[Split, Documents]
Row = dict[str, Any]

_LEARNED_FROM: tuple[Split, ...] = ("train", "dev")
_MIN_PARSED_SHARE = 0.1


class Heard(NamedTuple):
    """A recognised document, or a part of one."""

    document: str
    alignment: Alignment
    weight: float = 1


def hear(corpus: Corpus, transcripts: Sequence[Document]) -> tuple[Corpus, list[Heard]]:
    """Align whole transcripts with the documents of the same id, which gain their pauses."""
    references = {id: own for documents in corpus.values() for id, own in documents.items()}
    aligned = {t.id: align(references[t.id], t) for t in transcripts if t.id in references}
    timed = {
        split: {id: aligned[id].reference if id in aligned else own for id, own in part.items()}
        for split, part in corpus.items()
    }
    return timed, [Heard(*item) for item in aligned.items()]


def run_experiment(
    corpus: Corpus, analyser: Analyser, heard: Sequence[Heard], settings: SpeechSettings
) -> Results:
    split = settings.split
    heard_in = {s: [own for own in heard if own.document in corpus[s]] for s in corpus}
    automatic: dict[Split, list[Case]] = {}
    gold: dict[Split, list[Case]] = {}
    for name in dict.fromkeys((*_LEARNED_FROM, split)):
        automatic[name], gold[name] = analyser.cases(corpus[name])
        _check_trees(automatic[name], name)

    def train(cases: Mapping[Split, list[Case]]) -> dict[str, System]:
        return train_systems(cases["train"], cases["dev"], settings, gold_parses=cases is gold)

    systems = train(automatic)
    conditions = {GOLD: (train(gold), gold[split]), AUTOMATIC: (systems, automatic[split])}
    is_trained_on_asr = all(_covers(heard_in[s], corpus[s]) for s in _LEARNED_FROM)
    if heard_in[split]:
        recognised = {s: heard_cases(analyser, heard_in[s], recognised=True) for s in automatic}
        conditions[ASR] = train(recognised) if is_trained_on_asr else systems, recognised[split]
        if not _covers(heard_in[split], corpus[split]):
            conditions[SAME_PART] = (
                systems,
                heard_cases(analyser, heard_in[split], recognised=False),
            )
    vocabulary = {word for case in automatic["train"] for word in case.utterance.words}
    return Results(
        data=[_describe(name, corpus[name], heard_in[name]) for name in corpus],
        models=list(_supporting_models(automatic[split], gold[split])),
        scores=[row for name, own in conditions.items() for row in _scores(name, *own)],
        errors={
            name: break_down_errors(cases, own[RAW_PHRASES](cases), vocabulary)
            for name, (own, cases) in conditions.items()
        },
        is_trained_on_asr=is_trained_on_asr,
        has_pauses=any(any(case.view.pauses or ()) for case in automatic["train"]),
    )


def _check_trees(cases: Sequence[Case], split: Split) -> None:
    if sum(bool(case.view.tree) for case in cases) < len(cases) * _MIN_PARSED_SHARE:
        raise CorefineryError(
            f"The parser has learned too little to find phrases in the {split} split. "
            "Raise --epochs, or give it more training documents."
        )


def _covers(heard: Sequence[Heard], documents: Documents) -> bool:
    return sum(len(own.alignment.reference) for own in heard) == sum(map(len, documents.values()))


def heard_cases(analyser: Analyser, heard: Sequence[Heard], *, recognised: bool) -> list[Case]:
    return [
        replace(case, weight=weight)
        for document, alignment, weight in heard
        for case in analyser.cases(
            {document: alignment.recognised if recognised else alignment.reference}
        )[0]
    ]


def _scores(condition: str, systems: dict[str, System], cases: list[Case]) -> Iterator[Row]:
    for name, system in systems.items():
        for unit, score in score_answers(cases, system(cases)).items():
            yield {"system": name, "condition": condition, "unit": unit, **score._asdict()}


def _describe(split: Split, documents: Documents, heard: Sequence[Heard]) -> Row:
    def words(utterances: Sequence[Utterance]) -> int:
        return sum(len(utterance.words) for utterance in utterances)

    errors = sum(own.weight * own.alignment.word_errors for own in heard)
    said = sum(own.weight * words(own.alignment.reference) for own in heard)
    return {
        "split": split,
        "documents": len(documents),
        "words": sum(map(words, documents.values())),
        "appositions": sum(len(u.pairs) for own in documents.values() for u in own),
        "recognised_words": sum(words(own.alignment.reference) for own in heard),
        "word_error_rate": round(100 * errors / said, 1) if said else None,
    }


def _supporting_models(automatic: Sequence[Case], gold: Sequence[Case]) -> Iterator[Row]:
    def layers(case: Case, chunks: Tree, entities: list[str]) -> dict[str, set[Any]]:
        tree = case.view.tree
        return {
            "Tagger": {*enumerate(case.view.tags)},
            "Name recogniser": {*from_iob(entities).items()},
            "Chunker": {*chunks.items()},
            "Parser": {(span, label) for span in tree for label in tree[span].split("+")},
        }

    outcomes = []
    for case, reference in zip(automatic, gold, strict=True):
        assert case.utterance.syntax
        columns = case.utterance.syntax.columns
        wanted = layers(reference, from_iob(columns["chunk"]), columns["entity"])
        outcomes.append((case, layers(case, case.chunks, case.view.entities), wanted))
    for model in outcomes[0][1]:
        score = score_sets((case, found[model], wanted[model]) for case, found, wanted in outcomes)
        yield {"model": model, **score._asdict()}
