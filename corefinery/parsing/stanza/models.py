"""Find or fetch Stanza's models. Only a download imports Stanza, and with it PyTorch."""

import json
import re
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from filelock import FileLock

from corefinery.core.errors import CorefineryError
from corefinery.core.model_files import cache_folder, digest_files, first_line

DEFAULT_PACKAGE = "default"
PROCESSORS = ("tokenize", "pos", "lemma", "depparse", "ner")
"""Stanza adds `mwt` itself where its tokenizer needs that."""

_SHARED_MODELS = ("pretrain", "forward_charlm", "backward_charlm")


@dataclass(frozen=True)
class StanzaModel:
    """A folder laid out as `stanza.download` leaves it: `en/PROCESSOR/NAME.pt`."""

    folder: Path
    package: str | None
    """A published package in the cache; None for a folder of the user's."""

    @property
    def is_packaged(self) -> bool:
        return self.package is not None

    def identity(self) -> str:
        if self.is_packaged:
            return f"{self.package}-{_stanza_release()}"
        kinds = ("mwt", *PROCESSORS, *_SHARED_MODELS)
        files = [file for kind in kinds for file in self._files(kind)]
        return "folder+" + digest_files(self.folder, [*files, self.folder / "resources.json"])

    def packages(self) -> dict[str, str]:
        """The package to take each processor from."""
        package = self.package or DEFAULT_PACKAGE
        # A treebank's package, such as `ewt`, has no name recogniser.
        names = package if package.startswith(DEFAULT_PACKAGE) else DEFAULT_PACKAGE
        return dict.fromkeys(PROCESSORS, package) | {"ner": names}

    def is_catalogued(self) -> bool:
        """Whether `resources.json` says which files belong together, as after a download."""
        catalogue = self.folder / "resources.json"
        return catalogue.is_file() and "en" in json.loads(catalogue.read_bytes())

    def explicit_paths(self) -> dict[str, str]:
        """The options of `stanza.Pipeline` that name each file of an uncatalogued folder."""
        paths: dict[str, str] = {}
        for kind in ("mwt", *PROCESSORS, *_SHARED_MODELS):
            files = self._files(kind)
            if len(files) > 1:
                raise CorefineryError(
                    f"{files[0].parent} holds {len(files)} models, and no resources.json chooses "
                    "among them. Keep one."
                )
            users = [f"{user}_{kind}" for user in PROCESSORS[1:]]
            for option in users if kind in _SHARED_MODELS else [f"{kind}_model"]:
                paths |= {f"{option}_path": str(file) for file in files}
        return paths

    def check_complete(self) -> None:
        if missing := [f"en/{kind}/*.pt" for kind in PROCESSORS if not self._files(kind)]:
            raise CorefineryError(
                f"{self.folder} lacks Stanza's {', '.join(missing)}. Choose the folder that "
                "stanza.download('en', model_dir=...) filled, or one laid out like it."
            )

    def _files(self, kind: str) -> list[Path]:
        return sorted((self.folder / "en" / kind).glob("*.pt"))


def find_stanza_model(model: str | None) -> StanzaModel:
    """Take a folder if there is one of that name, and otherwise a published package."""
    release = _stanza_release()
    if model and (Path(model).expanduser().is_dir() or not re.fullmatch(r"[\w-]+", model)):
        found = StanzaModel(Path(model).expanduser(), package=None)
        found.check_complete()
        return found
    found = StanzaModel(cache_folder() / "stanza" / release, model or DEFAULT_PACKAGE)
    receipt = found.folder / f"{found.package}.complete"
    if not receipt.exists():
        _fetch(found, receipt)
    return found


def _stanza_release() -> str:
    """Stanza publishes a set of models with each minor version."""
    try:
        return ".".join(version("stanza").split(".")[:2])
    except PackageNotFoundError as error:
        raise CorefineryError(
            "The Stanza parser is not installed. Run: pip install 'corefinery[stanza]'"
        ) from error


def _fetch(model: StanzaModel, receipt: Path) -> None:
    import stanza

    try:
        model.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(model.folder / "download.lock"):
            if receipt.exists():
                return
            fetched = stanza.download(
                "en", str(model.folder), package=None, processors=model.packages(), verbose=False
            )
            if missing := set(PROCESSORS) - {kind for kind, _ in fetched}:
                raise LookupError(f"it has no model for {', '.join(sorted(missing))}")
            receipt.touch()
    except Exception as error:
        # Stanza's errors share no base class.
        raise CorefineryError(
            f"Could not fetch Stanza's English package {model.package} ({first_line(error)}). "
            "Run stanza.download('en', model_dir=FOLDER) where that works, and choose FOLDER as "
            "the parser model."
        ) from error
