"""The learn stage: tables of what an annotated source's train split teaches, for people to inspect.

A resolver counts its own, so that no document's labels reach its features.
"""

from typing import Any

from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.resolvers.common.labelled_tables import (
    ANAPHORICITY,
    COREFERENTIALITY,
    PATTERNS,
    label_tables,
)
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import folder_digest
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.report.knowledge import split_pattern
from corefinery.tasks.annotated import (
    require_split,
)
from corefinery.tasks.models import read_lexicon
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.reporting import (
    markdown_table,
    publish_markdown,
)
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
    finish_stage,
    obtain,
    recipe,
    stage_task,
)

VERSION = 1
"""Raise it whenever the stage's output changes. The golden tests insist on it."""
PATTERNS_A_LEVEL = 8
FEWEST_PATTERN_SIGHTINGS = 5

_PATTERN_LEVELS = {1: "verbs and tags", 2: "tags", 3: "noun phrases only"}


@stage_task
def learn_from_labels(annotated: Artifact, lexicon: Manifest) -> Artifact:
    """Tabulate patterns, anaphoricity and coreferentiality."""
    require_split(annotated, "train")

    def make() -> dict[str, Any]:
        work = [Work((annotated, lexicon))]
        [tables] = map_shards("Learning from labels", tabulate_labels, work, "sources")
        return {"inputs": {"annotated": annotated.id, "lexicon": lexicon.id}, "tables": tables}

    key = make_key(recipe(VERSION), annotated.details["content"], folder_digest(lexicon))
    learned = finish_stage("learn", annotated.source, obtain("learn", key, make))
    _publish_patterns(learned)
    return learned


def tabulate_labels(
    job: Job, annotated: Manifest, lexicon: Manifest
) -> dict[str, list[StoredFile]]:
    """On a worker: write the three tables."""
    knowledge = read_lexicon(job.workspace, lexicon)
    documents = []
    for example in read_examples(job.workspace, annotated, "train"):
        mentions = describe_mentions(example.parse, *noun_phrases(example.parse), knowledge)
        documents.append((mentions, example.gold_entities(mentions.first, mentions.after)))
    tables = zip((PATTERNS, ANAPHORICITY, COREFERENTIALITY), label_tables(documents), strict=True)
    return job.workspace.write_tables(dict(tables))


def _publish_patterns(learned: Manifest) -> None:
    patterns = current_session().workspace.read(learned, PATTERNS).to_pylist()
    # Adding sightings that failed keeps a pattern that was seen once from ranking first.
    patterns.sort(key=lambda row: -row["coreferent"] / (row["count"] + FEWEST_PATTERN_SIGHTINGS))
    header = ("Noun phrase", "Between", "Pronoun", "Sightings", "Accuracy")
    sections = ["How often the pronoun refers to the noun phrase, given the text between them."]
    for level, title in _PATTERN_LEVELS.items():
        best = [row for row in patterns if row["level"] == level][:PATTERNS_A_LEVEL]
        rows = [
            (*split_pattern(row["pattern"]).values(), row["count"], f"{row['accuracy']:.0%}")
            for row in best
        ]
        sections.append(f"### Level {level}: {title}\n\n{markdown_table(header, rows)}")
    publish_markdown("patterns", "The most reliable patterns", "\n\n".join(sections))
