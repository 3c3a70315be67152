"""The stage that runs the speech experiment on an annotated source."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import pyarrow as pa

from corefinery.core.document import Document, Record
from corefinery.core.errors import CorefineryError
from corefinery.experiments.speech.results import SCORES
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.formats.reading import read_source
from corefinery.ml.encoders.registry import EncoderRecord, prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks import encode
from corefinery.tasks.annotated import read_splits
from corefinery.tasks.experiments.speech_shards import (
    NETWORK_STAGE,
    STATES_PARTS,
    STATES_STAGE,
    Encoded,
    encode_part,
    score_systems,
    train_one_network,
)
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.reporting import note
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
    finish_stage,
    obtain,
    obtain_shards,
    recipe,
    stage_task,
)
from corefinery.training.transcripts.jackknife import NETWORK_NAMES

VERSION = 1
"""Raise it whenever the stage's output changes."""
_LIBRARIES = ("num2words", "pycrfsuite", "rapidfuzz", "torch")


def check_libraries() -> None:
    if missing := [name for name in _LIBRARIES if not find_spec(name)]:
        raise CorefineryError(
            f"The speech experiment needs {', '.join(missing)}. "
            'Run: pip install "corefinery[speech]"'
        )


@stage_task
def run_speech(annotated: Artifact, settings: SpeechSettings, recognised: str | None) -> Artifact:
    """Train and score every system. `recognised` is a source of a recogniser's transcripts."""
    source = annotated.source
    transcripts = _read_transcripts(annotated, recognised, settings.split) if recognised else []
    record = prepare_encoder(EncoderSettings(name=settings.encoder)) if settings.encoder else None
    inputs = _states_key(annotated, record) if record else annotated.details["content"]
    training = make_key(recipe(VERSION), inputs, settings.epochs)
    stated = settings.model_dump(exclude_none=True) | {"data": short_name(source)}

    def train(
        label: str, names: Sequence[str], start: Manifest | None, encoded: Encoded | None
    ) -> list[Manifest]:
        work = {
            make_key(training, name): Work(
                (annotated, source, name, settings.epochs, start, encoded)
            )
            for name in names
        }
        return obtain_shards(label, NETWORK_STAGE, train_one_network, work, "networks")

    def make() -> dict[str, Any]:
        encoded = _encode(annotated, record) if record else None
        folds = train("Training the folds", NETWORK_NAMES[:-1], None, encoded)
        networks = folds + train("Training the parser", NETWORK_NAMES[-1:], folds[0], encoded)
        scoring = Work((annotated, source, networks, encoded, transcripts, settings))
        [results] = map_shards("Scoring", score_systems, [scoring], "experiments")
        rows = [row | {"data": stated["data"], "split": settings.split} for row in results.scores]
        table = pa.Table.from_pylist(rows, SCORES.schema)
        return {
            "settings": stated,
            "inputs": {"annotated": annotated.id},
            "parts": [part.id for part in (*networks, *(encoded.parts if encoded else ()))],
            "tables": current_session().workspace.write_tables({SCORES: table}),
            "details": {"results": results.model_dump()},
        }

    heard = [(each.id, each.digest(), each.times) for each in transcripts]
    manifest = obtain("speech", make_key(training, stated, heard), make)
    return finish_stage("speech", source, manifest)


def _states_key(annotated: Manifest, record: EncoderRecord) -> str:
    versions = VERSION, encode.VERSION
    return make_key(versions, annotated.details["content"], record.digest, record.layers)


def _encode(annotated: Manifest, record: EncoderRecord) -> Encoded:
    key = _states_key(annotated, record)
    work = {make_key(key, part): Work((annotated, record, part)) for part in range(STATES_PARTS)}
    return Encoded(record, obtain_shards("Encoding", STATES_STAGE, encode_part, work, "parts"))


def _read_transcripts(annotated: Artifact, source: str, split: str) -> list[Document]:
    """The transcripts that bear the id of an annotated document."""
    splits = read_splits(annotated)
    transcripts = []
    for outcome in read_source(source):
        if not isinstance(outcome, Record):
            raise CorefineryError(f"{outcome.place}: {outcome.reason}")
        transcripts.append(outcome.document)
    matched = [each for each in transcripts if each.id in splits]
    if not any(splits[each.id] == split for each in matched):
        example = next((f", such as {id!r}" for id in splits if splits[id] == split), "")
        raise CorefineryError(
            f"{source}: no transcript has the id of a {split} document{example}. "
            "Name each recording after its document."
        )
    if unmatched := len(transcripts) - len(matched):
        note(f"Skipped transcripts with the id of no annotated document: {unmatched}")
    return matched
