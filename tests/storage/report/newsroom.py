"""A linked corpus with dates, written directly, and readers of the page that it gives."""

import json
import re

import pyarrow as pa

from corefinery.core.tables import Column, define_table
from corefinery.storage.catalog import set_pointer
from corefinery.storage.parses import encode_parses
from corefinery.storage.workspace import Workspace
from tests.builders import build_parse
from tests.storage.small_workspace import HOSTILE, add_artifact, add_lexicon

FOLDER = "https://news.example/world/2024/a-long-way-down/"
IDS = [f"{FOLDER}{slug}" for slug in ("first", "second", "\u2069\u202edriht")]
CROWD = [f"Person{letter}" for letter in "ABCDEFGHIJKLMN"]
WORDS = ["Fordham", "hired", "Ford", "and", "she", "said", '"Yes"', "to", "GM", *CROWD]
PARSE = build_parse(" ".join(f"{word}/NN/{int(n > 0)}/dep" for n, word in enumerate(WORDS)))
LONG_NOUN = "vice-president-of-engineering-elect"


def sections(page):
    return re.findall(r'<section id="(\w+)"', page)


def section_text(page, name):
    html = re.search(rf'<section id="{name}">(.*?)</section>', page, re.DOTALL)[1]
    return " ".join(re.sub("<[^>]*>", "", html).split())


def data(page, name):
    return json.loads(re.search(rf'id="{name}-data">(.*?)</script>', page, re.DOTALL)[1])


def shown(pieces):
    """Marked text, with its marks as brackets."""
    return "".join(each if isinstance(each, str) else f"[{shown(each[1])}]" for each in pieces)


def at(word):
    token = WORDS.index(word)
    return {"start": int(PARSE.start[token]), "end": int(PARSE.end[token]), "text": word}


def add_texts(workspace, parses, role="parse", source="news", **columns):
    """`parses` are by document id, and `columns` are the user's own."""
    tables = {
        "documents": [
            {"document_id": name, "position": position, "digest": name, "words": 9}
            for position, name in enumerate(parses)
        ],
        "placements": [{"digest": name, "shard": "s"} for name in parses],
        "parses": encode_parses("s", parses),
    }
    parsed = add_artifact(workspace, None, source, tables, stage="parse")
    metadata = pa.table({"document_id": list(parses), **columns})
    table = define_table("metadata", "", *(Column(f.name, f.type, "") for f in metadata.schema))
    files = parsed.tables | workspace.write_tables({table: metadata})
    parsed = workspace.commit(parsed.model_copy(update={"tables": files, "key": f"m{parsed.key}"}))
    set_pointer(workspace, source, role, parsed)
    return parsed


def entity(entity_id, name, mentions, documents, aliases=(), descriptions=()):
    return {
        "corpus_entity_id": entity_id,
        "name": name,
        "semantic_class": "ORGANIZATION" if aliases else "PERSON",
        "aliases": [name, *aliases],
        "descriptions": [{"description": each, "count": 2} for each in descriptions],
        "documents": documents,
        "mentions": mentions,
    }


def build_newsroom(location, more_entities=()):
    workspace = Workspace.create(location)
    columns = {"date": ["2024-01-05", "2024-03-09", "soon"], "Title": [HOSTILE, "Two", None]}
    parsed = add_texts(workspace, dict.fromkeys(IDS, PARSE), **columns)
    add_lexicon(workspace, parsed, ["baker", LONG_NOUN, *(f"noun{n}" for n in range(30))])
    mentions = [
        at(word) | {"document_id": name, "entity": number, "mention": 0}
        for name in IDS
        for number, word in enumerate(CROWD)
    ]
    inputs = {"parse": parsed.id, "model": "model/used"}
    resolved = add_artifact(workspace, "resolve", "news", {"mentions": mentions}, inputs=inputs)
    found = [
        ("e1", "Ford", "name", IDS),
        ("e1", "she", "pronoun", IDS),
        ("e2", "GM", "name", IDS[:2]),
    ]
    quote = {"document_id": IDS[0], "speaker": "she", "corpus_entity_id": "e1", "confidence": 0.9}
    tables = {
        "corpus_entities": [
            entity("e1", "Ann Ford", 6, 3, descriptions=["engineer", HOSTILE]),
            entity("e2", "General Motors", 2, 2, ["GM", "Général Motors Corp."], ["carmaker"]),
            *more_entities,
        ],
        "corpus_mentions": [
            at(word) | {"document_id": name, "kind": kind, "corpus_entity_id": entity_id}
            for entity_id, word, kind, names in found
            for name in names
        ],
        "quotes": [at('"Yes"') | quote],
    }
    add_artifact(workspace, "link", "news", tables, inputs={"resolve": resolved.id})
    return workspace
