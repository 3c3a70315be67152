"""The induce stage: counts, then the thesaurus, then the lexicon. Each is cached on its own."""

import time
from collections.abc import Sequence
from typing import Any

from corefinery.core.tables import table_from_rows
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.tables import APPOSITIONS, NOUN_CLASSES, NOUN_COUNTS, THESAURUS, TRIPLES
from corefinery.storage.corpus import Shard, list_shards
from corefinery.storage.folders import store_saved
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.schemas import FAILURES
from corefinery.tasks.fanout import Work, map_shards
from corefinery.tasks.session import Session, current_session
from corefinery.tasks.settings import InductionSettings
from corefinery.tasks.shards import induce as on_worker
from corefinery.tasks.shards.induce import NounRange
from corefinery.tasks.stage import obtain_shards, stage_task
from corefinery.tasks.versions import VERSIONS, recipe

GROUP_WORDS = 1_000_000
"""How much of the corpus one worker adds up at a time."""
TRIPLES_A_PART = 2_000_000
"""About the most that a worker merges. Every part reads all the others, so parts are large."""
MARKS_A_PART = 500


@stage_task
def induce_lexicon(settings: InductionSettings) -> Manifest:
    """Induce semantic classes and a thesaurus from the run's parsed corpus."""
    session, started = current_session(), time.monotonic()
    manifest = obtain_lexicon(session, session.artifacts["parse"], settings)
    session.finish_stage("induce", session.sources["parse"], manifest, started)
    return manifest


def obtain_lexicon(session: Session, corpus: Manifest, settings: InductionSettings) -> Manifest:
    counts = _obtain_counts(session, corpus)
    thesaurus = _obtain_thesaurus(session, counts, settings)

    def make() -> dict[str, Any]:
        workspace = session.workspace
        lexicon = Lexicon(
            workspace.read(counts, NOUN_COUNTS).combine_chunks(),
            workspace.read(thesaurus, THESAURUS).combine_chunks(),
            settings.classes,
        )
        classes = workspace.write_tables({NOUN_CLASSES: lexicon.class_table()})
        return {
            "settings": settings.model_dump(mode="json"),
            "inputs": {"parse": corpus.id},
            "parts": [counts.id, thesaurus.id],
            "tables": counts.tables | thesaurus.tables | classes,
            "folder": store_saved(workspace, "lexicons", lexicon.save),
            "details": counts.details,
        }

    key = make_key(recipe("induce"), counts.key, thesaurus.key, settings.model_dump(mode="json"))
    return session.obtain("induce", key, make)


def _obtain_counts(session: Session, corpus: Manifest) -> Manifest:
    def make() -> dict[str, Any]:
        shards = list_shards(session.workspace, corpus)
        work = {
            make_key(recipe("count"), s.file.checksum): Work((s.file,), s.words) for s in shards
        }
        counted = obtain_shards("Counting", on_worker.STAGE, on_worker.count_shard, work)
        failures = [
            (member.id, "induce", "", manifest.details["failed"][member.digest])
            for shard, manifest in zip(shards, counted, strict=True)
            for member in shard.members
            if member.digest in manifest.details["failed"]
        ]
        failure_table = {FAILURES: table_from_rows(failures, FAILURES)}
        return {
            "inputs": {"parse": corpus.id},
            "parts": [manifest.id for manifest in counted],
            "tables": _add_up(session, shards, counted)
            | session.workspace.write_tables(failure_table),
            "details": {"failed": len(failures)},
        }

    return session.obtain("count", make_key(recipe("count"), corpus.details["content"]), make)


def _add_up(
    session: Session, shards: Sequence[Shard], counted: Sequence[Manifest]
) -> dict[str, list[StoredFile]]:
    groups: dict[int, list[tuple[Manifest, object]]] = {}
    words = 0
    for shard, manifest in zip(shards, counted, strict=True):
        groups.setdefault(words // GROUP_WORDS, []).append((manifest, shard.members))
        words += shard.words
    rows_a_mark = TRIPLES_A_PART // MARKS_A_PART
    work = [Work((group, rows_a_mark), len(group)) for group in groups.values()]
    totals = map_shards("Adding up", on_worker.add_shards, work, "shards")
    return {APPOSITIONS.name: [each.appositions for each in totals]} | _merge(session, totals)


def _merge(session: Session, totals: Sequence[on_worker.Totals]) -> dict[str, list[StoredFile]]:
    """Add up the groups. The triples come out in parts, each for a range of nouns."""
    nouns, triples = [each.nouns for each in totals], [each.triples for each in totals]
    ranges = cut_nouns([noun for each in totals for noun in each.marks])
    if len(totals) == len(ranges) == 1:
        return {NOUN_COUNTS.name: nouns, TRIPLES.name: triples}
    work = [Work((NOUN_COUNTS, nouns, NounRange())), *(Work((TRIPLES, triples, r)) for r in ranges)]
    merged = map_shards("Merging", on_worker.add_totals, work, "parts")
    for file in (*nouns, *triples):
        session.workspace.remove(file.path)
    return {NOUN_COUNTS.name: merged[:1], TRIPLES.name: merged[1:]}


def cut_nouns(marks: list[str]) -> list[NounRange]:
    """Ranges with about equally many marks."""
    parts, marks = len(marks) // MARKS_A_PART + 1, sorted(marks)
    cuts = sorted({marks[len(marks) * part // parts] for part in range(1, parts)})
    return list(map(NounRange, ["", *cuts], [*cuts, None]))


def _obtain_thesaurus(session: Session, counts: Manifest, settings: InductionSettings) -> Manifest:
    triples = counts.tables[TRIPLES.name]

    def against_all(parts: list[StoredFile]) -> list[Work]:
        return [Work((part, parts)) for part in parts]

    def induce() -> dict[str, Any]:
        weights = map_shards("Weighing", on_worker.weigh_part, against_all(triples), "parts")
        files = map_shards(
            "Finding neighbours", on_worker.match_part, against_all(weights), "parts"
        )
        for file in weights:
            session.workspace.remove(file.path)
        return {"inputs": {"count": counts.id}, "tables": {THESAURUS.name: files}}

    def read_published() -> dict[str, Any]:
        from corefinery.induction.thesaurus import read_published_thesaurus

        return {"tables": session.workspace.write_tables({THESAURUS: read_published_thesaurus()})}

    if settings.thesaurus == "lin":
        return session.obtain("thesaurus", make_key(VERSIONS["thesaurus"], "lin"), read_published)
    key = make_key(VERSIONS["thesaurus"], *(file.checksum for file in triples))
    return session.obtain("thesaurus", key, induce)
