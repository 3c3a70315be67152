"""The resolve stage: a corpus's mentions and entities, with all that is known of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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
from corefinery.resolving import knowledge_used, resolve_informed
from corefinery.storage.corpus import Shard
from corefinery.storage.folders import folder_digest
from corefinery.storage.knowledge import knowledge_digest
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import ENTITIES, FAILURES, KNOWLEDGE_USED, MENTIONS, STAGES
from corefinery.storage.workspace import Workspace
from corefinery.tasks.models import read_model, warn_of_other_parser
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.stage import Artifact, recipe, stage_task, tabulate_corpus

VERSION = 9
"""Raise it whenever the stage's output changes. The golden tests insist on it."""


class _Outcome(NamedTuple):
    knowledge: str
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
    workspace = job.workspace
    loaded, parses = read_model(workspace, model, lexicon), shard.read_parses(workspace)
    standing = _earlier_knowledge(workspace, shard)

    def process(digests: Sequence[str]) -> Iterator[_Outcome | Failure]:
        used = {each: make_key(each, knowledge_used(loaded, parses[each])) for each in digests}
        changed = (parses[each] for each in digests if standing[each] != {used[each]})
        resolved = resolve_informed(loaded, changed, singletons=singletons)
        for digest, knowledge in used.items():
            if standing[digest] == {knowledge}:
                yield _Outcome(knowledge)
            elif isinstance(outcome := next(resolved), Failure):
                yield outcome
            else:
                named = find_named_entities(*outcome, loaded.facts)
                yield _Outcome(knowledge, outcome.result, named)

    outcomes, reasons = job.guard({each: len(parses[each].text) for each in parses}, process)
    rows: dict[Table, list[Row]] = {table: [] for table in STAGES["resolve"].tables}
    used, kept = [], []
    for document_id, digest in (each for each in shard.members if each.digest in outcomes):
        knowledge, result, named = outcomes[digest]
        used.append((document_id, knowledge))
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


def _earlier_knowledge(workspace: Workspace, shard: Shard) -> dict[str, set[str | None]]:
    """For each text, what the documents that have it were last resolved with, if they were."""
    stored = workspace.read(shard.earlier, KNOWLEDGE_USED).to_pydict() if shard.earlier else {}
    by_id = dict(zip(*stored.values(), strict=True))
    by_digest = defaultdict(set)
    for document_id, digest in shard.members:
        by_digest[digest].add(by_id.get(document_id))
    return by_digest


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
