"""Tabulate what an annotated source's training split teaches."""

from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.resolvers.common.labelled_tables import (
    ANAPHORICITY,
    COREFERENTIALITY,
    PATTERNS,
    label_tables,
)
from corefinery.storage.corpus import read_examples
from corefinery.storage.manifests import Manifest, StoredFile
from corefinery.tasks.shards.guard import Job
from corefinery.tasks.shards.models import read_lexicon


def tabulate_labels(
    job: Job, annotated: Manifest, lexicon: Manifest
) -> dict[str, list[StoredFile]]:
    knowledge = read_lexicon(job.workspace, lexicon)
    documents = []
    for example in read_examples(job.workspace, annotated, "train"):
        mentions = describe_mentions(example.parse, *noun_phrases(example.parse), knowledge)
        documents.append((mentions, example.gold_entities(mentions.first, mentions.after)))
    tables = zip((PATTERNS, ANAPHORICITY, COREFERENTIALITY), label_tables(documents), strict=True)
    return job.workspace.write_tables(dict(tables))
