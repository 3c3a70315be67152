"""A workspace with every stage, written directly so that tests need no flow."""

from uuid import uuid4

import pyarrow as pa

from corefinery.storage.catalog import set_pointer
from corefinery.storage.manifests import Manifest
from corefinery.storage.parses import encode_parses
from corefinery.storage.schemas import TABLES
from corefinery.storage.workspace import Workspace
from tests.builders import build_parse

HOSTILE = "</script><img src=x onerror=alert(1)>{{7*7}}\x1b[2J"
MARKUP_WORD = "<i>😀&amp;"
STORY = build_parse(
    f"{MARKUP_WORD}/SYM/5/dep Ann/NNP/5/nsubj a/DT/4/det baker/NN/2/appos met/VBD/0/root "
    "Bob/NNP/5/obj",
    "She/PRP/2/nsubj paid/VBD/0/root him/PRP/2/obj for/IN/6/case his/PRP$/6/nmod:poss "
    "bread/NN/2/obl",
    speakers=["Eve", ""],
)
OTHER = build_parse("Gone/VBN/0/root")


def span(word):
    start = STORY.text.index(word)
    return {"start": start, "end": start + len(word), "text": word}


def located(prefix, word):
    return {f"{prefix}_{column}": value for column, value in span(word).items()}


def mention_rows(*entities):
    """Each mention links to the one before it."""
    return [
        span(word)
        | {"document_id": HOSTILE, "entity": entity, "mention": number}
        | {
            "kind": "name"
            if word in ("Ann", "Bob")
            else "nominal"
            if word == "bread"
            else "pronoun"
        }
        | {"antecedent": number - 1 if number else None}
        for entity, words in enumerate(entities)
        for number, word in enumerate(words.split())
    ]


def add_artifact(workspace, role, source="news", tables=None, *, stage=None, **fields):
    """Columns that rows leave out are null. With no role, no pointer leads to it."""
    files = {
        name: [workspace.write_table(TABLES[name], _as_arrow(name, rows))]
        for name, rows in (tables or {}).items()
    }
    manifest = Manifest(stage=stage or role, key=uuid4().hex, tables=files, **fields)
    workspace.commit(manifest)
    if role:
        set_pointer(workspace, source, role, manifest)
    return manifest


def _as_arrow(name, rows):
    return rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows, TABLES[name].schema)


def add_corpus(workspace, role="parse", source="news", story=STORY):
    """A story, its duplicate and a failure, in a shard that also holds a text that has left."""
    digests = {HOSTILE: "story", "copy": "story", "broken": "unparsed"}
    tables = {
        "documents": [
            {"document_id": name, "position": position, "digest": digest, "words": 12}
            for position, (name, digest) in enumerate(digests.items())
        ],
        "placements": [{"digest": "story", "shard": "s"}],
        "parses": encode_parses("s", {"gone": OTHER, "story": story}),
        "failures": [{"document_id": "broken", "stage": "parse", "reason": HOSTILE}],
    }
    return add_artifact(workspace, role, source, tables, stage="parse")


def add_lexicon(workspace, corpus, nouns=("baker", HOSTILE)):
    person = {"name_type": "PERSON"}
    classes = {"semantic_class": "PERSON", "induced": True, "first_sense_class": "OBJECT"}
    found = {"document_id": HOSTILE, "head": "Ann", "attribute": "a baker", "sentence": STORY.text}
    tables = {
        "semantic_classes": [person | classes | {"noun": noun, "count": 4} for noun in nouns],
        "noun_counts": [
            {"noun": noun, "name_type": name_type, "evidence": evidence, "count": count}
            for noun in nouns
            for name_type, evidence, count in [
                ("PERSON", "apposition", 3),
                ("LOCATION", "apposition", 1),
                ("DATE", "copula", 9),
            ]
        ],
        "appositions": [person | found | {"noun": noun} for noun in nouns],
        "noun_evidence": [
            {"document_id": HOSTILE, "noun": noun, "name_type": name_type, "evidence": evidence}
            | located("noun", "baker")
            | located("name", name)
            for noun in nouns
            for name_type, evidence, name in [
                ("PERSON", "apposition", "Ann"),
                ("DATE", "copula", "Bob"),
            ]
        ],
        "thesaurus": [{"noun": "baker", "rank": 1, "neighbour": HOSTILE}],
    }
    settings = {"classes": {"evidence": ["apposition"]}}
    inputs = {"parse": corpus.id}
    return add_artifact(workspace, "induce", "news", tables, settings=settings, inputs=inputs)


def add_evaluation(workspace, annotated, model="model/scored"):
    conditions = {"data": "gold", "split": "dev", "match": "exact", "singletons": "drop"}
    conditions |= {"given": "raw text", "resolver": "tree", "caveat": "made up", "documents": 1}
    tables = {
        "scores": [
            conditions | {"genre": genre, "metric": metric, "f1": 61.25} | parts
            for genre in ("all", "fiction", HOSTILE)
            for metric, parts in [("conll", {}), ("muc", {"recall": 50, "precision": 75})]
        ],
        "key_mentions": mention_rows("Ann She", "Bob him his"),
        "response_mentions": mention_rows("Ann She him bread"),
    }
    inputs = {"annotated": annotated.id, "model": model}
    return add_artifact(workspace, "evaluate", "gold", tables, inputs=inputs)


def build_workspace(location):
    workspace = Workspace.create(location)
    corpus, annotated = add_corpus(workspace), add_corpus(workspace, "annotated", "gold")
    lexicon = add_lexicon(workspace, corpus)
    pattern = "{GENDER:MALE, NPTYPE:NAME} <b>said {GENDER:UNKNOWN, NPTYPE:PRONOUN}"
    patterns = [{"level": 1, "pattern": pattern, "count": 4, "coreferent": 3, "accuracy": 0.75}]
    inputs = {"annotated": annotated.id, "lexicon": lexicon.id}
    add_artifact(workspace, "learn", "gold", {"patterns": patterns}, inputs=inputs)
    add_evaluation(workspace, annotated)
    entity = {"document_id": HOSTILE, "entity": 0, "name": "Ann", "descriptions": [HOSTILE]}
    tables = {
        "mentions": mention_rows("Ann She", "Bob him his"),
        "entities": [entity | {"semantic_class": "PERSON", "mentions": 2}],
    }
    inputs = {"parse": corpus.id, "induce": lexicon.id}
    add_artifact(workspace, "resolve", "news", tables, inputs=inputs)
    return workspace
