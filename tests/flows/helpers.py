"""Small corpora, and a workspace's tables as plain rows."""

import json
import shutil
from pathlib import Path

from corefinery.formats.named import SAMPLE_FOLDER
from corefinery.storage.catalog import current_artifacts, current_tables
from corefinery.storage.schemas import TABLES
from corefinery.storage.workspace import Workspace

RESULT_TABLES = (
    "documents", "appositions", "noun_evidence", "noun_counts", "triples", "semantic_classes",
    "thesaurus", "names", "mentions", "entities", "edits", "rewritten", "failures",
    "corpus_entities", "corpus_mentions", "quotes", "duplicates", "facts", "metadata",
    "named_entities", "named_mentions", "document_quotes",
)  # fmt: skip


def stories(count):
    """The first of the sample's raw stories, by id."""
    paths = sorted((SAMPLE_FOLDER / "raw").glob("*.txt"))[:count]
    return {path.stem: path.read_text(encoding="utf-8") for path in paths}


def write_corpus(path, texts):
    lines = (json.dumps({"id": name, "text": text}) for name, text in texts.items())
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def copy_annotated(folder, train=8):
    """A small annotated source with splits of its own."""
    for split, count in {"train": train, "dev": 2, "test": 2}.items():
        (folder / split).mkdir(parents=True, exist_ok=True)
        for path in sorted((SAMPLE_FOLDER / "annotated" / split).iterdir())[:count]:
            shutil.copy(path, folder / split)
    return str(folder)


def rows(location, name):
    workspace = Workspace.open(location)
    files = current_tables(current_artifacts(workspace)).get(name, [])
    return workspace.read_table(TABLES[name.removeprefix("annotated_")], files).to_pylist()


def result_tables(location):
    """Everything that must not depend on how a workspace came to be."""
    return {name: sorted(map(repr, rows(location, name))) for name in RESULT_TABLES}


def statuses(summary):
    return {stage.stage: stage.status for stage in summary.stages}


def counts(summary):
    return tuple(summary.documents.model_dump().values())


def data_files(location):
    return set(Workspace.open(location).list_files("data"))
