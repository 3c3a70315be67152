"""A model: a resolver, the lexicon that it consults, and a record of how it was made."""

import hashlib
import json
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import BaseModel

from corefinery import data
from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.core.resolution import Given, Resolution
from corefinery.knowledge.facts import Facts
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.names import Names
from corefinery.ml.encoders.registry import require_extra
from corefinery.ml.threads import one_blas_thread
from corefinery.quotes.attribution import with_quotations
from corefinery.resolvers.common.informing import inform
from corefinery.resolvers.registry import RESOLVERS, BatchLinker, Linker

FORMAT_VERSION = 2
BUNDLED_MODELS = data.FOLDER / "models"
DEFAULT_MODEL = "fast"
_RESERVED_NAMES = ("accurate", "ranker")
"""These win over a model's folder of that name, which `./name` reaches. Names that were bundled
later do not, since programs may already use them for their own folders."""
_INDEX = "model.json"


class ModelInfo(BaseModel, frozen=True):
    resolver: str
    """A key of `RESOLVERS`."""
    parser: str
    """The fingerprint of the parser whose output it was trained on."""
    data: str
    singletons: bool
    """Whether its training data marks singletons."""


class _Index(ModelInfo, frozen=True):
    format_version: int
    files: dict[str, str]
    """The SHA-256 of every other file, by its path in the folder."""


@dataclass(frozen=True, eq=False)
class Model:
    info: ModelInfo
    lexicon: Lexicon
    linker: Linker
    names: Names | None = None
    facts: Facts | None = None
    """What a corpus and the user know of names. Neither is trained on, or saved with the model."""

    def resolve(self, parse: Parse, *, given: Given | None = None) -> Resolution:
        """Find and link mentions, or link the `given` token spans, and attribute quotations."""
        parse = self.inform(parse, given)
        with one_blas_thread():
            resolution = self.linker.resolve(parse, self.lexicon, given)
        return self._completed(parse, given, resolution)

    def resolve_each(self, documents: Sequence[tuple[Parse, Given | None]]) -> Iterator[Resolution]:
        """The same answers as `resolve` gives, lazily."""
        if isinstance(self.linker, BatchLinker):
            documents = [(self.inform(parse, given), given) for parse, given in documents]
            linked = zip(documents, self.linker.resolve_each(documents, self.lexicon), strict=True)
            return (self._completed(*document, resolution) for document, resolution in linked)
        return (self.resolve(parse, given=given) for parse, given in documents)

    def _completed(self, parse: Parse, given: Given | None, resolution: Resolution) -> Resolution:
        quoted = with_quotations(parse, resolution, self.lexicon, are_given=given is not None)
        return replace(quoted, appositions=resolution.appositions)

    def inform(self, parse: Parse, given: Given | None = None) -> Parse:
        """The parse as the resolver reads it: corrected by what is known of its names."""
        return inform(parse, self.names, self.facts, are_given=given is not None)

    def with_lexicon(self, induced: Lexicon) -> "Model":
        """The same resolver, with a corpus's counts added to its own."""
        if takes_classes_only(self.info.resolver):
            return replace(self, lexicon=self.lexicon.corrected_by(induced))
        return replace(self, lexicon=self.lexicon + induced)

    def with_facts(self, facts: Facts | None) -> "Model":
        """The same model, obeying these facts in place of any that it had."""
        return replace(self, facts=facts) if facts else self

    def check_parser(self, fingerprint: str) -> None:
        if fingerprint != self.info.parser:
            warnings.warn(
                f"The model was trained on parses from {self.info.parser}, but is applied to those "
                f"from {fingerprint}. It may be less accurate than one trained with this parser.",
                stacklevel=2,
            )

    def save(self, folder: Path) -> None:
        """Write into a new or empty folder, the index last."""
        self.lexicon.save(folder / "lexicon")
        (folder / "resolver").mkdir(exist_ok=True)
        self.linker.save(folder / "resolver")
        paths = sorted(path for path in folder.glob("*/**/*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): _checksum(path) for path in paths}
        index = _Index(**self.info.model_dump(), format_version=FORMAT_VERSION, files=files)
        (folder / _INDEX).write_text(index.model_dump_json(indent=2) + "\n", encoding="utf-8")


def takes_classes_only(resolver: str) -> bool:
    """Whether all that a kind of resolver takes from a corpus's nouns is their classes.

    Counts and neighbours shift with every new document, and classes seldom do, so most of such a
    model's answers outlive a change to the corpus.
    """
    return resolver == "student"


def model_folder(name_or_folder: str | Path | None = None) -> Path:
    """A bundled model by its name, or else a model's folder."""
    if name_or_folder is None:
        return BUNDLED_MODELS / DEFAULT_MODEL
    bundled = sorted(index.parent.name for index in BUNDLED_MODELS.glob(f"*/{_INDEX}"))
    is_own = name_or_folder not in _RESERVED_NAMES and Path(name_or_folder, _INDEX).is_file()
    if name_or_folder in bundled and not is_own:
        return BUNDLED_MODELS / name_or_folder
    folder = Path(name_or_folder).expanduser()
    if not (folder / _INDEX).is_file():
        cause = f"it has no {_INDEX}" if folder.is_dir() else "there is no such folder"
        raise CorefineryError(
            f"{folder} is not a model: {cause}. Name a folder that `corefinery train --output` "
            f"wrote, or a bundled model: {', '.join(bundled)}."
        )
    return folder


def load_model(name_or_folder: str | Path | None = None) -> Model:
    folder = model_folder(name_or_folder)
    index = _read_index(folder)
    for name, checksum in index.files.items():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if _checksum(folder / name) != checksum:
            raise _damaged(folder, f"{name} has changed since it was saved")
    try:
        linker = RESOLVERS[index.resolver].load(folder / "resolver")
        return Model(ModelInfo(**index.model_dump()), Lexicon.load(folder / "lexicon"), linker)
    except FileNotFoundError as error:
        raise _damaged(folder, f"{_INDEX} does not match the files beside it") from error


def model_fingerprint(name_or_folder: str | Path | None = None) -> str:
    """Identify a model by its content."""
    index = _read_index(model_folder(name_or_folder))
    return hashlib.sha256(index.model_dump_json().encode()).hexdigest()[:32]


def _read_index(folder: Path) -> _Index:
    """Also refuses a model that this installation cannot run."""
    try:
        content = json.loads((folder / _INDEX).read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise CorefineryError(
                f"The model in {folder} has format version {content['format_version']}, and this "
                f"corefinery reads up to {FORMAT_VERSION}. Upgrade corefinery."
            )
        index = _Index.model_validate(content)
        kind = RESOLVERS[index.resolver]
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, f"{_INDEX} cannot be read") from error
    if kind.needs_torch:
        require_extra()
    return index


def _checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _damaged(folder: Path, cause: str) -> CorefineryError:
    return CorefineryError(f"The model in {folder} is damaged: {cause}. Copy or train it again.")
