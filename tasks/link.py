"""The link stage: the entities of the whole corpus, from those that each document names."""

from typing import Any

import pyarrow as pa

from corefinery.core.tables import Table
from corefinery.entities.linking.tables import (
    BY_DOCUMENT,
    CORPUS_ENTITIES,
)
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.reporting import markdown_table, publish_markdown
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, finish_stage, obtain, stage_task

VERSION = 1
"""Raise it whenever the stage's output changes. The golden tests insist on it."""
ROWS_A_FILE = 250_000
TOP_ENTITIES = 20
TOP_DETAILS = 3

Files = dict[str, list[StoredFile]]


@stage_task
def link_corpus(resolved: Artifact) -> Artifact:
    """Join a resolved corpus's entities into `corpus_entities`, `corpus_mentions` and `quotes`."""

    def make() -> dict[str, Any]:
        inputs = {table: resolved.tables[table.name] for table in BY_DOCUMENT}
        [tables] = map_shards("Linking", link_tables, [Work((inputs,))], "corpora")
        return {"inputs": {"resolve": resolved.id}, "tables": tables}

    manifest = obtain("link", make_key(VERSION, resolved.key), make)
    linked = finish_stage("link", resolved.source, manifest)
    _publish_entities(linked)
    return linked


def link_tables(job: Job, inputs: dict[Table, list[StoredFile]]) -> Files:
    """On a worker: the stage's tables, written a bounded piece at a time."""
    from corefinery.entities.linking.joining import join_entities
    from corefinery.storage.views import connect_to_files

    with connect_to_files(job.workspace, inputs) as database:
        return {
            table.name: [
                job.workspace.write_table(table, pa.Table.from_batches([batch]))
                for batch in query.to_arrow_reader(ROWS_A_FILE)
            ]
            for table, query in join_entities(database).items()
        }


def _publish_entities(linked: Manifest) -> None:
    files = linked.tables[CORPUS_ENTITIES.name][:1]
    top = current_session().workspace.read_table(CORPUS_ENTITIES, files)[:TOP_ENTITIES]
    rows = [
        (
            *(row[column] for column in ("name", "semantic_class", "mentions", "documents")),
            ", ".join([alias for alias in row["aliases"] if alias != row["name"]][:TOP_DETAILS]),
            "; ".join(each["description"] for each in row["descriptions"][:TOP_DETAILS]),
        )
        for row in top.to_pylist()
    ]
    header = "Entity", "Class", "Mentions", "Documents", "Also called", "Described as"
    markdown = markdown_table(header, rows) if rows else "The corpus names nothing."
    publish_markdown("entities", "The most mentioned entities", markdown)
