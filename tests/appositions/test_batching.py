import random

from corefinery.appositions import batching
from corefinery.appositions.detect import find_appositions
from corefinery.core.document import Document
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from tests.flows.helpers import stories


def test_a_batch_finds_what_each_document_finds_alone(monkeypatch):
    """Texts are cut anywhere, so that phrases, commas and brackets lie at their edges."""
    words, chance = " ".join(stories(12).values()).split(), random.Random(0)
    starts = [chance.randrange(len(words)) for _ in range(120)]
    texts = [" ".join(words[start : start + chance.randrange(30)]) for start in starts]
    texts += ["He met the Open Data", "(OD) portal's owner, Ann Lee,", "a banker, left.", ""]
    texts.append("they met my brother tom and the poet ann lee at the old station last night")
    parses = list(load_parser(ParserSettings()).parse(Document("", text) for text in texts))
    monkeypatch.setattr(batching, "BATCH_TOKENS", 800)

    alone = [find_appositions(parse) for parse in parses]

    assert sum(map(len, alone)) > 10
    assert list(batching.find_appositions_in_each(parses)) == alone
