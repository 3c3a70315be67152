"""The resolve stage: a corpus's mentions and entities, with all that is known of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.errors import Failure
from corefinery.core.result import Cluster, Result
from corefinery.core.tables import Row, Table, table_from_rows
from corefinery.entities.linking.document import find_named_entities
from corefinery.entities.linking.named_entity import NamedEntity
from corefinery.entities.linking.rows import document_rows
from corefinery.entities.tables import EDITS, REWRITTEN, edit_rows
from corefinery.resolvers.model import takes_classes_only
from corefinery.resolving import Prepared, prepare, resolve_prepared
from corefinery.reuse import Questions, answers, knowledge_used, questions
from corefinery.storage.corpus import Shard
from corefinery.storage.folders import folder_digest
from corefinery.storage.knowledge import facts_digest, knowledge_digest
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import ENTITIES, FAILURES, KNOWLEDGE_USED, MENTIONS, STAGES
from corefinery.storage.workspace import Workspace
from corefinery.tasks.models import read_model, warn_of_other_parser
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.stage import Artifact, recipe, stage_task, tabulate_corpus

VERSION = 10
"""Raise it whenever the stage's output changes. The golden tests insist on it."""


class _Basis(NamedTuple):
    """A row of `KNOWLEDGE_USED`, without its id."""

    knowledge: str
    names: Sequence[str]
    words: Sequence[str]
    answers: str


class _Outcome(NamedTuple):
    basis: _Basis
    result: Result | None = None
    """None where the earlier rows still hold."""
    named: Sequence[NamedEntity] = ()


@stage_task
def resolve_corpus(
    corpus: Artifact, model: Manifest, lexicon: Artifact, singletons: bool
) -> Artifact:
    """Resolve a parsed corpus into mentions, entities and edits, and what linking reads."""
    warn_of_other_parser(model, corpus)
    # Any other kind of model reads counts that every change to the corpus moves.
    nouns = None if takes_classes_only(model.details["resolver"]) else folder_digest(lexicon)
    return tabulate_corpus(
        "resolve",
        corpus,
        (recipe(VERSION), corpus.settings, folder_digest(model), nouns, singletons),
        partial(resolve_shard, model=model, lexicon=lexicon, singletons=singletons),
        label="Resolving",
        knowledge=knowledge_digest(lexicon),
        settings={"singletons": singletons},
        inputs={"induce": lexicon, "model": model},
        keep=[model],
    )


def resolve_shard(
    job: Job, shard: Shard, *, model: Manifest, lexicon: Manifest, singletons: bool
) -> tuple[dict[Table, pa.Table], int]:
    """On a worker: one shard's rows. A document is resolved only if it may come out anew."""
    workspace, facts = job.workspace, facts_digest(lexicon)
    loaded, earlier = read_model(workspace, model, lexicon), _earlier_bases(workspace, shard)

    def answers_key(digest: str, asked: Questions) -> str:
        return make_key(digest, facts, answers(loaded, asked))

    def find_basis(digest: str, document: Prepared) -> _Basis:
        asked, used = questions(document), knowledge_used(loaded, document)
        return _Basis(make_key(digest, used), *asked, answers_key(digest, asked))

    def process(digests: Sequence[str]) -> Iterator[_Outcome | Failure]:
        prepared = {each: prepare(loaded, parses[each]) for each in digests}
        bases = {each: find_basis(each, prepared[each]) for each in digests}
        same = {e for e in earlier.keys() & digests if earlier[e].knowledge == bases[e].knowledge}
        changed = (prepared.pop(each) for each in digests if each not in same)
        resolved = resolve_prepared(loaded, changed, singletons=singletons)
        for digest, basis in bases.items():
            if digest in same:
                yield _Outcome(basis)
            elif isinstance(outcome := next(resolved), Failure):
                yield outcome
            else:
                yield _Outcome(basis, outcome.result, find_named_entities(*outcome, loaded.facts))

    cleared = {
        digest: _Outcome(basis)
        for digest, basis in earlier.items()
        if basis.answers == answers_key(digest, Questions(basis.names, basis.words))
    }
    doubtful = list(dict.fromkeys(m.digest for m in shard.members if m.digest not in cleared))
    parses = shard.only(doubtful).read_parses(workspace) if doubtful else {}
    outcomes, reasons = job.guard({each: len(parses[each].text) for each in parses}, process)
    return _tabulate(workspace, shard, cleared | outcomes, reasons)


def _tabulate(
    workspace: Workspace, shard: Shard, outcomes: Mapping[str, _Outcome], reasons: Mapping[str, str]
) -> tuple[dict[Table, pa.Table], int]:
    rows: dict[Table, list[Row]] = {table: [] for table in STAGES["resolve"].tables}
    used, kept = [], []
    for document_id, digest in (each for each in shard.members if each.digest in outcomes):
        basis, result, named = outcomes[digest]
        used.append((document_id, *basis))
        if result is None:
            kept.append(document_id)
            continue
        rows[MENTIONS] += mention_rows(document_id, result.clusters)
        rows[ENTITIES] += _entity_rows(document_id, result.clusters)
        rows[EDITS] += edit_rows(document_id, result)
        rows[REWRITTEN].append((document_id, result.rewrite(), digest))
        for table, own in document_rows(document_id, result, named).items():
            rows[table] += own
    tables = {table: _with_kept(workspace, shard, table, own, kept) for table, own in rows.items()}
    tables |= {
        KNOWLEDGE_USED: table_from_rows(used, KNOWLEDGE_USED),
        FAILURES: table_from_rows(shard.failure_rows("resolve", reasons), FAILURES),
    }
    return tables, len(used) - len(kept)


def _earlier_bases(workspace: Workspace, shard: Shard) -> dict[str, _Basis]:
    """For each text, what it was last resolved with, if all the documents that have it were."""
    stored = workspace.read(shard.earlier, KNOWLEDGE_USED).to_pydict() if shard.earlier else {}
    by_id = {row[0]: _Basis(*row[1:]) for row in zip(*stored.values(), strict=True)}
    bases: dict[str, _Basis | None] = {}
    for document_id, digest in shard.members:
        basis = by_id.get(document_id)
        bases[digest] = basis if bases.get(digest, basis) == basis else None
    return {digest: basis for digest, basis in bases.items() if basis}


def _with_kept(
    workspace: Workspace, shard: Shard, table: Table, rows: Sequence[Row], kept: Sequence[str]
) -> pa.Table:
    """New rows and the earlier ones of the kept documents, in the order of the documents."""
    new = table_from_rows(rows, table)
    if not (shard.earlier and kept):
        return new
    old = workspace.read(shard.earlier, table)
    old = old.filter(pc.is_in(old["document_id"], pa.array(kept))).cast(new.schema)
    both, ids = pa.concat_tables([old, new]), pa.array([each.id for each in shard.members])
    return both.take(pc.sort_indices(pc.index_in(both["document_id"], ids)))


def mention_rows(document_id: str, clusters: Sequence[Cluster]) -> Iterator[Row]:
    for entity, cluster in enumerate(clusters):
        for number, mention in enumerate(cluster):
            span = mention.start, mention.end, mention.text
            link = mention.antecedent, mention.confidence
            yield document_id, entity, number, *span, mention.kind, *link


def _entity_rows(document_id: str, clusters: Sequence[Cluster]) -> Iterator[Row]:
    for entity, cluster in enumerate(clusters):
        described = cluster.name, cluster.semantic_class, cluster.descriptions
        yield document_id, entity, *described, len(cluster)
