"""The label-derived knowledge with its phrases spelled out, for people to inspect."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corefinery.core.arrays import Ints, rows
from corefinery.knowledge.tables import described_schema, table_from_rows
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.labelled import LabelKeys, LabelKnowledge, corefer, pair_blocks
from corefinery.resolvers.common.tally import Tally

_PHRASE = ("phrase", pa.string(), "A noun phrase in lower case.")
_COUNT = ("count", pa.int64(), "Sightings in the training documents.")
_COREFERENT = ("coreferent", pa.int64(), "The sightings in which the two ends corefer.")

PATTERNS = described_schema(
    "Extraction patterns that lead from a noun phrase to a pronoun, if they ever corefer.",
    ("level", pa.int64(), "1 keeps verbs, 2 only tags, 3 only noun phrases."),
    ("pattern", pa.string(), "The text from the noun phrase to the pronoun, generalised."),
    _COUNT,
    _COREFERENT,
    ("accuracy", pa.float64(), "`coreferent / count`."),
)
ANAPHORICITY = described_schema(
    "How often each noun phrase has an antecedent.",
    _PHRASE,
    _COUNT,
    ("anaphoric", pa.int64(), "The sightings with an antecedent."),
    ("probability", pa.float64(), "`anaphoric / count`."),
)
COREFERENTIALITY = described_schema(
    "How often two noun phrases of one document corefer, if they ever do.",
    ("earlier_phrase", pa.string(), "The noun phrase that comes first, in lower case."),
    _PHRASE,
    _COUNT,
    _COREFERENT,
    ("probability", pa.float64(), "`coreferent / count`."),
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


def _table(tally: Tally, names: Mapping[int, tuple[object, ...]], schema: pa.Schema) -> pa.Table:
    positives, totals = tally.look_up(np.array(list(names), dtype=np.uint64))
    counted = zip(names.values(), totals.tolist(), positives.tolist(), strict=True)
    table = table_from_rows([(*name, n, held, held / n) for name, n, held in counted], schema)
    return table.sort_by([("count", "descending"), *((n, "ascending") for n in schema.names[:-3])])
