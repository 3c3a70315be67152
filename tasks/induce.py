"""The induce stage: counts, then the thesaurus, then the lexicon. Each is cached on its own."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.apposition import Apposition
from corefinery.core.parse import Parse
from corefinery.core.tables import Row, Table, table_from_rows
from corefinery.induction.counting import (
    apposition_table,
    count_evidence,
    evidence_rows,
    find_triples,
)
from corefinery.induction.duplicates import find_duplicates, sketch
from corefinery.induction.name_evidence import count_names
from corefinery.knowledge.facts import Facts
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.tables import (
    APPOSITIONS,
    DUPLICATES,
    FACTS,
    INFORMATION,
    NAMES,
    NOUN_CLASSES,
    NOUN_COUNTS,
    NOUN_EVIDENCE,
    THESAURUS,
    TRIPLES,
    merge_counts,
)
from corefinery.resolvers.appositions import quick_appositions
from corefinery.storage.corpus import Shard, list_shards
from corefinery.storage.folders import store_saved
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.parses import decode_parses
from corefinery.storage.schemas import (
    DOCUMENTS,
    FAILURES,
    PARSES,
    SHARD_APPOSITIONS,
    SHARD_NAMES,
    SHARD_NOUN_EVIDENCE,
    SHARD_SKETCHES,
    SHARD_TRIPLES,
)
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.reporting import markdown_table, publish_markdown
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
    finish_stage,
    gather_tables,
    obtain,
    obtain_shards,
    recipe,
    stage_task,
)
from corefinery.tasks.settings import InductionSettings

COUNT_VERSION, THESAURUS_VERSION, VERSION = 8, 1, 2
"""Of the three steps. Raise one whenever its output changes. The golden tests insist on it."""
COUNT_SHARD = "count-shard"
GROUP_WORDS = 1_000_000
"""How much of the corpus one worker adds up at a time."""
TRIPLES_A_PART = 2_000_000
"""About the most that a worker merges. Every part reads all the others, so parts are large."""
MARKS_A_PART = 500
NOUNS_A_CLASS = 10
LONGEST_EXAMPLE = 240

Counts = Counter[tuple[str, ...]]


class Findings(NamedTuple):
    appositions: list[Apposition]
    evidence: list[Row]
    names: Counts
    triples: Counts
    sketch: list[int] | None


class Totals(NamedTuple):
    """The files that some shards' live documents add up to."""

    appositions: StoredFile
    evidence: StoredFile
    nouns: StoredFile
    names: StoredFile
    triples: StoredFile
    marks: list[str]
    """The nouns of evenly spaced rows of the triples, which show where to cut them into parts."""


class NounRange(NamedTuple):
    first: str = ""
    after: str | None = None


@stage_task
def induce_lexicon(
    corpus: Artifact, settings: InductionSettings, facts: Facts | None = None
) -> Artifact:
    """Induce semantic classes, a thesaurus and what is said of names from a parsed corpus.

    The user's facts are stored with them, so that one artifact holds all that is known.
    """
    lexicon = finish_stage("induce", corpus.source, obtain_lexicon(corpus, settings, facts))
    _publish_classes(lexicon)
    return lexicon


def obtain_lexicon(
    corpus: Manifest, settings: InductionSettings, facts: Facts | None = None
) -> Manifest:
    counts = _obtain_counts(corpus)
    thesaurus = _obtain_thesaurus(counts, settings)

    def make() -> dict[str, Any]:
        workspace = current_session().workspace
        triples = counts.tables[TRIPLES.name]
        lexicon = Lexicon(
            workspace.read(counts, NOUN_COUNTS).combine_chunks(),
            workspace.read(thesaurus, THESAURUS).combine_chunks(),
            settings.classes,
        ).with_uses(workspace.read_table(TRIPLES, [file], ["noun", "count"]) for file in triples)
        stated = {FACTS: facts.to_table()} if facts else {}
        own = workspace.write_tables({NOUN_CLASSES: lexicon.class_table(), **stated})
        return {
            "settings": settings.model_dump(mode="json"),
            "inputs": {"parse": corpus.id},
            "parts": [counts.id, thesaurus.id],
            "tables": counts.tables | thesaurus.tables | own,
            "folder": store_saved(workspace, "lexicons", lexicon.save),
            "details": counts.details,
        }

    key = make_key(recipe(VERSION), counts.key, thesaurus.key, settings.model_dump(mode="json"))
    return obtain("induce", make_key(key, facts.all) if facts else key, make)


def _obtain_counts(corpus: Manifest) -> Manifest:
    def make() -> dict[str, Any]:
        workspace = current_session().workspace
        shards = list_shards(workspace, corpus)
        work = {
            make_key(recipe(COUNT_VERSION), s.file.checksum): Work((s.file,), s.words)
            for s in shards
        }
        counted = obtain_shards("Counting", COUNT_SHARD, count_shard, work)
        failures = [
            row
            for shard, manifest in zip(shards, counted, strict=True)
            for row in shard.failure_rows("induce", manifest.details["failed"])
        ]
        return {
            "inputs": {"parse": corpus.id},
            "parts": [manifest.id for manifest in counted],
            "tables": _add_up(corpus, shards, counted) | workspace.write_rows({FAILURES: failures}),
            "details": {"failed": len(failures)},
        }

    return obtain("count", make_key(recipe(COUNT_VERSION), corpus.details["content"]), make)


def _add_up(
    corpus: Manifest, shards: Sequence[Shard], counted: Sequence[Manifest]
) -> dict[str, list[StoredFile]]:
    [sketches] = gather_tables(counted, [SHARD_SKETCHES]).values()
    comparing = Work((corpus.tables[DOCUMENTS.name], sketches))
    [duplicates] = map_shards("Finding duplicates", list_duplicates, [comparing], "corpora")
    groups: dict[int, list[tuple[Manifest, Shard]]] = {}
    words = 0
    for shard, manifest in zip(shards, counted, strict=True):
        groups.setdefault(words // GROUP_WORDS, []).append((manifest, shard))
        words += shard.words
    rows_a_mark = TRIPLES_A_PART // MARKS_A_PART
    work = [Work((group, duplicates, rows_a_mark), len(group)) for group in groups.values()]
    totals = map_shards("Adding up", add_shards, work, "shards")
    return {
        APPOSITIONS.name: [each.appositions for each in totals],
        NOUN_EVIDENCE.name: [each.evidence for each in totals],
        DUPLICATES.name: [duplicates],
    } | _merge(totals)


def _merge(totals: Sequence[Totals]) -> dict[str, list[StoredFile]]:
    """Add up the groups. The triples come out in parts, each for a range of nouns."""
    nouns, triples = [each.nouns for each in totals], [each.triples for each in totals]
    names = [each.names for each in totals]
    ranges = cut_nouns([noun for each in totals for noun in each.marks])
    if len(totals) == len(ranges) == 1:
        return {NOUN_COUNTS.name: nouns, NAMES.name: names, TRIPLES.name: triples}
    work = [Work((NOUN_COUNTS, nouns)), Work((NAMES, names))]
    work += [Work((TRIPLES, triples, each)) for each in ranges]
    merged = map_shards("Merging", add_totals, work, "parts")
    for file in (*nouns, *names, *triples):
        current_session().workspace.remove(file.path)
    return {NOUN_COUNTS.name: merged[:1], NAMES.name: merged[1:2], TRIPLES.name: merged[2:]}


def cut_nouns(marks: list[str]) -> list[NounRange]:
    """Ranges with about equally many marks."""
    parts, marks = len(marks) // MARKS_A_PART + 1, sorted(marks)
    cuts = sorted({marks[len(marks) * part // parts] for part in range(1, parts)})
    return list(map(NounRange, ["", *cuts], [*cuts, None]))


def _obtain_thesaurus(counts: Manifest, settings: InductionSettings) -> Manifest:
    triples = counts.tables[TRIPLES.name]

    def against_all(parts: list[StoredFile]) -> list[Work]:
        return [Work((part, parts)) for part in parts]

    def induce() -> dict[str, Any]:
        weights = map_shards("Weighing", weigh_part, against_all(triples), "parts")
        files = map_shards("Finding neighbours", match_part, against_all(weights), "parts")
        for file in weights:
            current_session().workspace.remove(file.path)
        return {"inputs": {"count": counts.id}, "tables": {THESAURUS.name: files}}

    def read_published() -> dict[str, Any]:
        from corefinery.induction.thesaurus import read_published_thesaurus

        return {
            "tables": current_session().workspace.write_tables(
                {THESAURUS: read_published_thesaurus()}
            )
        }

    if settings.thesaurus == "lin":
        return obtain("thesaurus", make_key(THESAURUS_VERSION, "lin"), read_published)
    key = make_key(THESAURUS_VERSION, *(file.checksum for file in triples))
    return obtain("thesaurus", key, induce)


def count_shard(job: Job, key: str, file: StoredFile) -> Manifest:
    """On a worker: count a shard's texts, live or not, so that the result serves any corpus."""
    parses = dict(decode_parses(job.workspace.read_table(PARSES, [file])))
    findings, reasons = job.guard_parses(parses, _examine)
    appositions = apposition_table(
        (digest, parses[digest], found.appositions) for digest, found in findings.items()
    )
    evidence = [(digest, *row) for digest, found in findings.items() for row in found.evidence]
    sketches = [(digest, found.sketch) for digest, found in findings.items() if found.sketch]
    tables = {
        SHARD_SKETCHES: table_from_rows(sketches, SHARD_SKETCHES),
        SHARD_APPOSITIONS: appositions.rename_columns({"document_id": "digest"}),
        SHARD_NOUN_EVIDENCE: table_from_rows(evidence, SHARD_NOUN_EVIDENCE),
        SHARD_NAMES: _count_rows({d: f.names for d, f in findings.items()}, SHARD_NAMES),
        SHARD_TRIPLES: _count_rows({d: f.triples for d, f in findings.items()}, SHARD_TRIPLES),
    }
    files = job.workspace.write_tables(tables)
    return job.workspace.commit(
        Manifest(stage=COUNT_SHARD, key=key, tables=files, details={"failed": reasons})
    )


def _examine(parses: Sequence[Parse]) -> Iterator[Findings]:
    for parse, appositions in zip(parses, quick_appositions(parses), strict=True):
        evidence, triples = list(evidence_rows(parse, appositions)), find_triples(parse)
        names = count_names(parse, appositions)
        yield Findings(appositions, evidence, Counter(names), Counter(triples), sketch(parse))


def _count_rows(counts: Mapping[str, Counts], table: Table) -> pa.Table:
    rows = [(digest, *seen, n) for digest, own in counts.items() for seen, n in own.items()]
    return table_from_rows(rows, table)


def list_duplicates(
    job: Job, documents: Iterable[StoredFile], sketches: Iterable[StoredFile]
) -> StoredFile:
    workspace = job.workspace
    listed = workspace.read_table(DOCUMENTS, documents, ["document_id", "digest"])
    found = find_duplicates(listed, workspace.read_table(SHARD_SKETCHES, sketches))
    return workspace.write_table(DUPLICATES, found)


def add_shards(
    job: Job, shards: Sequence[tuple[Manifest, Shard]], duplicates: StoredFile, rows_a_mark: int
) -> Totals:
    """On a worker: add up the members' rows. Of equal texts, the first stands for all."""
    workspace = job.workspace
    repeats = workspace.read_table(DUPLICATES, [duplicates])["document_id"].combine_chunks()

    def live(table: Table) -> Iterator[pa.Table]:
        for counted, shard in shards:
            yield _live_rows(workspace.read(counted, table), shard)

    def original(table: Table) -> Iterator[pa.Table]:
        for rows in live(table):
            yield rows.filter(pc.invert(pc.is_in(rows["document_id"], repeats)))

    evidence = pa.concat_tables(original(SHARD_NOUN_EVIDENCE))
    triples = merge_counts(original(SHARD_TRIPLES), TRIPLES)
    return Totals(
        workspace.write_table(APPOSITIONS, pa.concat_tables(live(SHARD_APPOSITIONS))),
        workspace.write_table(NOUN_EVIDENCE, evidence),
        workspace.write_table(NOUN_COUNTS, count_evidence(evidence)),
        workspace.write_table(NAMES, merge_counts(original(SHARD_NAMES), NAMES)),
        workspace.write_table(TRIPLES, triples),
        triples["noun"][::rows_a_mark].to_pylist(),
    )


def _live_rows(rows: pa.Table, shard: Shard) -> pa.Table:
    ids, digests = (shard.documents[name].combine_chunks() for name in ("document_id", "digest"))
    owners = ids.take(pc.index_in(rows["digest"], digests))
    return rows.append_column("document_id", owners).filter(pc.is_valid(owners))


def add_totals(
    job: Job, table: Table, files: Iterable[StoredFile], nouns: NounRange | None = None
) -> StoredFile:
    workspace = job.workspace
    wanted = pc.field("noun") >= nouns.first if nouns else pc.scalar(True)
    if nouns and nouns.after is not None:
        wanted &= pc.field("noun") < nouns.after
    parts = (workspace.read_table(table, [file]).filter(wanted) for file in files)
    return workspace.write_table(table, merge_counts(parts, table))


def weigh_part(job: Job, own: StoredFile, parts: Sequence[StoredFile]) -> StoredFile:
    from corefinery.induction.thesaurus import weigh_contexts  # Only the thesaurus needs SciPy.

    tables = (job.workspace.read_table(TRIPLES, [file]) for file in (own, *parts))
    return job.workspace.write_table(INFORMATION, weigh_contexts(next(tables), tables))


def match_part(job: Job, own: StoredFile, parts: Sequence[StoredFile]) -> StoredFile:
    from corefinery.induction.thesaurus import find_neighbours

    tables = (job.workspace.read_table(INFORMATION, [file]) for file in (own, *parts))
    return job.workspace.write_table(THESAURUS, find_neighbours(next(tables), tables))


def _publish_classes(lexicon: Manifest) -> None:
    workspace = current_session().workspace
    by_class: dict[str, list[tuple[str, int, float]]] = {}
    for row in workspace.read(lexicon, NOUN_CLASSES).to_pylist():
        nouns = by_class.setdefault(row["semantic_class"], [])
        if row["induced"] and len(nouns) < NOUNS_A_CLASS:
            nouns.append((row["noun"], row["count"], row["probability"]))
    examples = _find_examples(lexicon)
    sections = [
        f"### {name}\n\n"
        + markdown_table(
            ("Noun", "Sightings", "Share", "Example"),
            ((noun, n, f"{share:.0%}", examples.get((noun, name), "")) for noun, n, share in nouns),
        )
        for name, nouns in by_class.items()
        if nouns
    ]
    markdown = "\n\n".join(sections) or "No noun was seen often enough with names of one type."
    publish_markdown("semantic-classes", "Each class's commonest nouns", markdown)


def _find_examples(lexicon: Manifest) -> dict[tuple[str, str], str]:
    """The surest short sentence for each noun and name type, from the corpus's first file."""
    files = lexicon.tables[APPOSITIONS.name][:1]
    columns = ["noun", "name_type", "sentence", "confidence"]
    table = current_session().workspace.read_table(APPOSITIONS, files, columns).drop_null()
    rows = zip(*table.sort_by("confidence").to_pydict().values(), strict=True)
    return {(noun, kind): text for noun, kind, text, _ in rows if len(text) <= LONGEST_EXAMPLE}
