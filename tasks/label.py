"""The label stage: a teacher's answers for a corpus, for a student to learn from.

A teacher is slow, so each text is labelled once, in whichever corpus it first appears, and is
committed within about a minute.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from corefinery.core.batches import in_batches
from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.knowledge.facts import Facts
from corefinery.resolvers.neural.targets import TeacherLabels
from corefinery.storage.corpus import Shard, list_shards
from corefinery.storage.folders import folder_digest
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import FAILURES, TEACHER_MENTIONS, TEACHER_STATES
from corefinery.storage.teacher_labels import decode_labels, encode_labels
from corefinery.storage.workspace import Workspace
from corefinery.tasks.models import read_model, warn_of_other_parser
from corefinery.tasks.parse import parse_settings
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
    finish_stage,
    gather_tables,
    obtain,
    recipe,
    stage_task,
)
from corefinery.training.curriculum import LabelledShard

VERSION = 2
"""Raise it whenever the stage's output changes."""
_KIND = "label-shard"
_PART_WORDS = 10_000


@stage_task
def label_corpus(corpus: Artifact, teacher: Manifest) -> Artifact:
    """Label the texts of a parsed corpus that this teacher has not labelled yet."""
    return finish_stage("label", corpus.source, obtain_labels(corpus, teacher))


def obtain_labels(corpus: Artifact, teacher: Manifest, facts: Facts | None = None) -> Manifest:
    session = current_session()
    workspace = session.workspace
    warn_of_other_parser(teacher, corpus)
    parsing = parse_settings(corpus.settings["parser"])
    method = make_key(
        recipe(VERSION), parsing, folder_digest(teacher), *([facts.all] if facts else [])
    )
    stored = workspace.intact(
        [p for p in workspace.manifests(_KIND) if p.settings["method"] == method]
    )
    outcomes = ["labelled"] if session.execution.retry_failed else ["failed", "labelled"]
    homes = _homes(stored, outcomes)
    shards = list_shards(workspace, corpus)
    work = [
        Work((part, teacher, facts, method), part.words)
        for shard in shards
        for part in _unlabelled_parts(shard, homes)
    ]
    homes |= _homes(map_shards("Labelling", label_part, work), ["failed", "labelled"])

    digests = [member.digest for shard in shards for member in shard.members]
    parts = list({homes[digest].key: homes[digest] for digest in digests}.values())
    reasons = {d: reason for d in digests if (reason := homes[d].details["failed"].get(d))}
    failures = [row for shard in shards for row in shard.failure_rows("label", reasons)]
    if len(failures) == len(digests):
        raise CorefineryError(f"Labelling failed on every document: {failures[0][-1]}")

    def make() -> dict[str, Any]:
        return {
            "inputs": {"parse": corpus.id, "model": teacher.id},
            "parts": [part.id for part in (teacher, *parts)],
            "tables": gather_tables(parts, [TEACHER_MENTIONS])
            | workspace.write_rows({FAILURES: failures}),
            # A student is keyed by this, so the layout of the parts does not count.
            "details": {"content": make_key(method, corpus.details["content"], sorted(reasons))},
        }

    files = [file.path for part in parts for file in part.files()]
    return obtain("label", make_key(method, corpus.details["content"], files), make)


def read_labelled(
    workspace: Workspace, corpus: Manifest, labels: Manifest, split: str | None = None
) -> list[LabelledShard]:
    """Each distinct text that has labels and tokens, in groups that are read on demand."""
    homes = _homes(workspace.find(id for id in labels.parts if id.startswith(_KIND)), ["labelled"])
    labelled = []
    for shard in list_shards(workspace, corpus, [split] if split else None):
        by_part: dict[str, list[str]] = {}
        for digest in dict.fromkeys(member.digest for member in shard.members):
            if digest in homes and homes[digest].details["labelled"][digest]:
                by_part.setdefault(homes[digest].key, []).append(digest)
        for digests in by_part.values():
            part = homes[digests[0]]
            lengths = [part.details["labelled"][digest] for digest in digests]
            read = partial(_read_part, workspace, shard.only(digests), part)
            labelled.append(LabelledShard(lengths, read))
    return labelled


def _read_part(
    workspace: Workspace, shard: Shard, part: Manifest
) -> list[tuple[Parse, TeacherLabels]]:
    parses = shard.read_parses(workspace)
    tables = workspace.read(part, TEACHER_MENTIONS), workspace.read(part, TEACHER_STATES)
    return [(parses[d], decode_labels(*tables, d, parses[d])) for _, d in shard.members]


def _homes(parts: Sequence[Manifest], outcomes: Sequence[str]) -> dict[str, Manifest]:
    """The part that holds each text with one of the outcomes. A later outcome wins."""
    return {digest: part for each in outcomes for part in parts for digest in part.details[each]}


def _unlabelled_parts(shard: Shard, homes: dict[str, Manifest]) -> Iterator[Shard]:
    sizes = zip(shard.members, shard.member_words, strict=True)
    words = {member.digest: size for member, size in sizes if member.digest not in homes}
    for digests in in_batches(words, _PART_WORDS, words.__getitem__):
        yield shard.only(digests)


def label_part(
    job: Job, shard: Shard, teacher: Manifest, facts: Facts | None, method: str
) -> Manifest:
    """On a worker: label some texts of one shard, and commit them."""
    from corefinery.training.labelling import label_parses

    workspace = job.workspace
    parses, model = shard.read_parses(workspace), read_model(workspace, teacher)
    labelled, reasons = job.guard_parses(parses, partial(label_parses, model.with_facts(facts)))
    manifest = Manifest(
        stage=_KIND,
        key=make_key(method, list(parses)),
        settings={"method": method},
        tables=workspace.write_tables(encode_labels(labelled, parses)),
        details={
            "labelled": {digest: len(parses[digest]) for digest in labelled},
            "failed": reasons,
        },
    )
    return workspace.commit(manifest)
