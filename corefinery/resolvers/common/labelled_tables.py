"""The label-derived knowledge with its phrases spelled out, for people to inspect."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corefinery.core.arrays import Ints, rows
from corefinery.core.tables import (
    INTEGER,
    REAL,
    TEXT,
    Column,
    Table,
    define_table,
    table_from_rows,
)
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.labelled import LabelKeys, LabelKnowledge, corefer, pair_blocks
from corefinery.resolvers.common.tally import Tally

_PHRASE = Column("phrase", TEXT, "A noun phrase in lower case.")
_COUNT = Column("count", INTEGER, "Sightings in the training documents.")
_COREFERENT = Column("coreferent", INTEGER, "The sightings in which the two ends corefer.")

PATTERNS = define_table(
    "patterns",
    "Extraction patterns that lead from a noun phrase to a pronoun, if they ever corefer.",
    Column("level", INTEGER, "1 keeps verbs, 2 only tags, 3 only noun phrases."),
    Column("pattern", TEXT, "The text from the noun phrase to the pronoun, generalised."),
    _COUNT,
    _COREFERENT,
    Column("accuracy", REAL, "`coreferent / count`."),
    counted_as="patterns",
)
ANAPHORICITY = define_table(
    "anaphoricity",
    "How often each noun phrase has an antecedent.",
    _PHRASE,
    _COUNT,
    Column("anaphoric", INTEGER, "The sightings with an antecedent."),
    Column("probability", REAL, "`anaphoric / count`."),
    counted_as="phrases",
)
COREFERENTIALITY = define_table(
    "coreferentiality",
    "How often two noun phrases of one document corefer, if they ever do.",
    Column("earlier_phrase", TEXT, "The noun phrase that comes first, in lower case."),
    _PHRASE,
    _COUNT,
    _COREFERENT,
    Column("probability", REAL, "`coreferent / count`."),
)

_Names = dict[int, tuple[object, ...]]


class LabelTables(NamedTuple):
    patterns: pa.Table
    anaphoricity: pa.Table
    coreferentiality: pa.Table


def label_tables(documents: Iterable[tuple[Mentions, Ints]]) -> LabelTables:
    """Tabulate documents, each given as its mentions and their gold entities. Commonest first."""
    patterns: _Names = {}
    phrases: _Names = {}
    pairs: _Names = {}
    counts = []
    for mentions, entities in documents:
        keys = LabelKeys(mentions)
        counts.append(LabelKnowledge.count(mentions, entities))
        patterns |= _name_patterns(keys, entities)
        phrases |= zip(keys.phrases.tolist(), zip(mentions.strings), strict=True)
        pairs |= _name_pairs(keys, entities)
    knowledge = LabelKnowledge.sum(counts)
    return LabelTables(
        _table(knowledge.patterns, patterns, PATTERNS),
        _table(knowledge.anaphoricity, phrases, ANAPHORICITY),
        _table(knowledge.coreferentiality, pairs, COREFERENTIALITY),
    )


def _coreferent(entities: Ints, antecedents: Ints, anaphors: Ints) -> tuple[Ints, Ints]:
    kept = corefer(entities, antecedents, anaphors)
    return antecedents[kept], anaphors[kept]


def _name_patterns(keys: LabelKeys, entities: Ints) -> _Names:
    pairs = _coreferent(entities, *keys.segments.pairs())
    return {
        key: named
        for pair, pair_keys in zip(rows(*pairs), keys.segments.keys(*pairs).T.tolist(), strict=True)
        for key, named in zip(pair_keys, enumerate(keys.segments.describe(*pair), 1), strict=True)
    }


def _name_pairs(keys: LabelKeys, entities: Ints) -> _Names:
    strings = keys.mentions.strings
    names: _Names = {}
    for block in pair_blocks(len(entities)):
        pairs = _coreferent(entities, *block)
        spelled = ((strings[earlier], strings[later]) for earlier, later in rows(*pairs))
        names |= zip(keys.phrase_pairs(*pairs).tolist(), spelled, strict=True)
    return names


def _table(tally: Tally, names: Mapping[int, tuple[object, ...]], table: Table) -> pa.Table:
    positives, totals = tally.look_up(np.array(list(names), dtype=np.uint64))
    counted = zip(names.values(), totals.tolist(), positives.tolist(), strict=True)
    found = table_from_rows([(*name, n, held, held / n) for name, n, held in counted], table)
    by_name = [(column.name, "ascending") for column in table.columns[:-3]]
    return found.sort_by([("count", "descending"), *by_name])
