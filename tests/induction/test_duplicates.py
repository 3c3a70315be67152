import random

import pyarrow as pa

from corefinery.core.document import Document
from corefinery.core.tables import table_from_rows
from corefinery.induction.duplicates import find_duplicates, sketch
from corefinery.storage.schemas import SHARD_SKETCHES
from corefinery.training.examples import parse_all

WORDS = ["banks", "sold", "the", "old", "mills", "to", "Ann", "and", "prices", "fell", "again", "."]


def duplicates(texts):
    distinct = list(dict.fromkeys(texts.values()))
    sketches = zip(distinct, map(sketch, parse_all(Document("", t) for t in distinct)), strict=True)
    documents = pa.table({"document_id": list(texts), "digest": list(texts.values())})
    rows = table_from_rows([row for row in sketches if row[1]], SHARD_SKETCHES)
    return dict(zip(*find_duplicates(documents, rows).to_pydict().values(), strict=True))


def test_a_retouched_story_is_a_duplicate_and_one_that_shares_half_is_not():
    chance, texts, expected = random.Random(0), {}, {}
    for number in range(8):
        words = chance.choices(WORDS, k=400)
        texts[f"story {number}"] = " ".join(words)
        texts[f"sequel {number}"] = " ".join(words[:200] + chance.choices(WORDS, k=200))
        words[chance.randrange(400)] = "corrected"
        texts[f"update {number}"] = "UPDATE 1 " + " ".join(words)
        expected[f"update {number}"] = f"story {number}"
    assert duplicates(texts) == expected


def test_short_texts_are_duplicates_only_when_equal():
    notice = "The board of the firm has set a quarterly dividend of {} cents a share."
    texts = {"a": notice.format(5), "b": notice.format(6), "c": notice.format(5), "empty": ""}
    assert duplicates(texts) == {"c": "a"}
