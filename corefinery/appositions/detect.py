"""Find appositions with the bundled detector."""

import hashlib
from functools import cache

from corefinery import data
from corefinery.appositions.apposition import Apposition
from corefinery.appositions.spoken.detect import find_spoken_appositions
from corefinery.appositions.written.detector import Detector
from corefinery.core.parse import Parse
from corefinery.core.speech_style import is_speech_style

BUNDLED_DETECTOR = data.FOLDER / "appositions"


def find_appositions(parse: Parse) -> list[Apposition]:
    """List a document's appositions in text order."""
    if is_speech_style(parse.text):
        return find_spoken_appositions(parse, bundled_detector().lexicon)
    return bundled_detector().find(parse)


@cache
def bundled_detector() -> Detector:
    return Detector.load(BUNDLED_DETECTOR)


@cache
def detector_fingerprint() -> str:
    """Identify the bundled weights, for the keys of stages that depend on them."""
    digest = hashlib.blake2b(digest_size=16)
    for path in sorted(BUNDLED_DETECTOR.rglob("*")):
        if path.suffix in (".safetensors", ".parquet"):
            digest.update(path.read_bytes())
    return digest.hexdigest()
