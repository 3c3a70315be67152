"""An annotated source in speech style, for training and for the experiment."""

import logging
from collections.abc import Iterable, Mapping

from corefinery.core.document import Split
from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example
from corefinery.experiments.speech.cases import Documents
from corefinery.parsing.transcripts.utterance import Utterance
from corefinery.training.transcripts.reference import speak_document

logger = logging.getLogger(__name__)

MIN_TRAINING_APPOSITIONS = 50


def speak_split(examples: Iterable[Example]) -> dict[str, list[Utterance]]:
    """The utterances of each document that has a constituency tree for every sentence."""
    documents, treeless = {}, 0
    for example in examples:
        if len(example.annotation.trees) == len(example.parse.speakers):
            documents[example.id] = speak_document(example.parse, example.annotation)
        else:
            treeless += 1
    if treeless and documents:
        logger.warning("Skipped documents without constituency trees: %d", treeless)
    return documents


def check_corpus(corpus: Mapping[Split, Documents], source: str) -> None:
    for split, documents in corpus.items():
        found = sum(len(utterance.pairs) for own in documents.values() for utterance in own)
        needed = MIN_TRAINING_APPOSITIONS if split == "train" else 1
        if found < needed:
            raise CorefineryError(
                f"{source}: its {split} split has {found} appositions in documents with "
                f"constituency trees, and needs {needed}.\n"
                "Use gum, or OntoNotes' .coref files with their .parse files beside them."
            )
    if len(corpus["train"]) < 2:
        raise CorefineryError(f"{source}: two folds need at least two training documents.")
