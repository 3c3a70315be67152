"""Find or fetch a spaCy model, without importing spaCy, which takes seconds."""

import asyncio
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock

from corefinery.core.errors import CorefineryError
from corefinery.core.model_files import cache_folder, digest_files, first_line

DEFAULT_MODEL = "en_core_web_sm"
CHANNEL = "conda-forge"
INDEX_SECONDS = 60
_SLOWEST_BYTES_A_SECOND = 50_000
_PUBLISHED_MODELS = (DEFAULT_MODEL, "en_core_web_md", "en_core_web_lg", "en_core_web_trf")
# A model works with one minor version of spaCy: the one that pyproject.toml requires.
_MODEL_VERSIONS = "3.8"


@dataclass(frozen=True)
class SpacyModel:
    """A pipeline's folder."""

    folder: Path
    is_packaged: bool
    """A package's name and version say what it holds. A bare folder's need not."""

    def identity(self) -> str:
        digest = "" if self.is_packaged else "+" + digest_files(self.folder, self.folder.rglob("*"))
        return "{lang}_{name}-{version}".format_map(_read_meta(self.folder)) + digest


def find_spacy_model(model: str | None) -> SpacyModel:
    """Look for an installed package, then a published model, then a folder."""
    name = model or DEFAULT_MODEL
    if folder := _find_installed(name):
        found = SpacyModel(folder, is_packaged=True)
    elif name in _PUBLISHED_MODELS:
        found = SpacyModel(_fetch(name), is_packaged=True)
    elif folder := _find_pipeline(Path(name).expanduser()):
        found = SpacyModel(folder, is_packaged=False)
    else:
        raise CorefineryError(
            f"{name} is neither an installed spaCy model nor a folder that holds one. "
            f"Choose one of {', '.join(_PUBLISHED_MODELS)}, or a folder with a config.cfg."
        )
    _check_components(found.folder)
    return found


def _read_meta(folder: Path) -> dict[str, Any]:
    try:
        meta = json.loads((folder / "meta.json").read_bytes())
        return {key: meta[key] for key in ("lang", "name", "version", "pipeline")}
    except (OSError, ValueError, KeyError) as error:
        raise CorefineryError(
            f"{folder / 'meta.json'} is missing or damaged ({error}). Save the model again."
        ) from error


def _check_components(folder: Path) -> None:
    meta = _read_meta(folder)
    missing = [name for name in ("tagger", "parser", "ner") if name not in meta["pipeline"]]
    if missing or meta["lang"] != "en":
        cause = (
            f"has no {' and no '.join(missing)}" if meta["lang"] == "en" else "is not for English"
        )
        raise CorefineryError(f"{folder}: this spaCy model {cause}. Use one like {DEFAULT_MODEL}.")


def _find_pipeline(folder: Path) -> Path | None:
    """A pipeline's own folder, given that or the Python package around it."""
    configs = [*folder.glob("config.cfg"), *sorted(folder.glob("*-*/config.cfg"))]
    return configs[0].parent if configs else None


def _find_installed(name: str) -> Path | None:
    spec = find_spec(name) if name.isidentifier() else None
    return _find_pipeline(Path(spec.origin).parent) if spec and spec.origin else None


def _fetch(name: str) -> Path:
    cache = cache_folder() / "spacy"
    folder = cache / f"{name}-{_MODEL_VERSIONS}"
    if folder.is_dir():
        return folder
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / f"{name}.lock"), tempfile.TemporaryDirectory(dir=cache) as scratch:
            if not folder.is_dir():
                # The caller's thread may already run an event loop, as Jupyter's does.
                with ThreadPoolExecutor(1) as thread:
                    thread.submit(asyncio.run, _download(name, Path(scratch))).result()
                [config] = Path(scratch).glob(f"package/site-packages/{name}/*/config.cfg")
                config.parent.rename(folder)
    except Exception as error:
        # rattler's errors share no base class.
        raise CorefineryError(
            f"Could not fetch the spaCy model {name} from {CHANNEL} ({first_line(error)}). "
            f"Install it with `python -m spacy download {name}`, or choose a model folder."
        ) from error
    return folder


async def _download(name: str, scratch: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{name} {_MODEL_VERSIONS}.*"
    gateway = Gateway(scratch / "index", client=Client(timeout=INDEX_SECONDS))
    found = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    records = [record for source in found for record in source]
    if not records:
        raise LookupError(f"the channel has no {spec}")
    newest = max(records, key=lambda record: (record.version, record.build_number))
    client = Client(timeout=INDEX_SECONDS + (newest.size or 0) // _SLOWEST_BYTES_A_SECOND)
    await download_and_extract(client, newest.url, scratch / "package", newest.sha256)
