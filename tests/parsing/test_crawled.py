"""What a crawl leaves in plain text is not read, and the text itself stays as it was given."""

import random

import pytest

import corefinery
from corefinery import Input
from corefinery.core.document import Document
from corefinery.parsing.markup.extraction import repaired_prose
from corefinery.storage.parses import decode_parses, encode_parses
from corefinery.training.examples import parse_all

REPAIRED = {
    "Zoë’s “café” — open".encode().decode("latin-1"): "Zoë’s “café” — open",
    "Zoë’s café… open".encode().decode("cp1252"): "Zoë’s café… open",
    "She said \x93no\x94.": "She said “no”.",
    "The gov\xadern\xadment fell.": "The government fell.",
    "AT&amp;T said &quot;no&quot;.": 'AT&T said "no".',
    "Ann waves. (Tom Hale/Getty Images) She won.": "Ann waves. She won.",
    "Ann waves. (AP Photo/Tom Hale, File)": "Ann waves.",
    "Ann waves. | Tom Hale/AFP via Getty Images": "Ann waves.",
    "Enlarge this image toggle caption Tom Hale/AP\n\nAnn won.": "Ann won.",
    "Ann won.\n\nADVERTISEMENT\n\nShe waved.": "Ann won. She waved.",
    "Ann won.\n\nCLICK HERE TO GET THE APP\n\nShe waved.": "Ann won. She waved.",
    "Ann won.\n\nGet our news. By signing up, you agree to our Privacy Policy": "Ann won.",
    "Ann won.\n\nTom Hale contributed to this report.": "Ann won.",
    "Ann wins. Hide Caption 1 of 9 Photos: A long race A long race – Tom loses.": (
        "Ann wins. Tom loses."
    ),
    "Photos: The race Photos: The race Ann wins. Hide Caption 1 of 2 Photos: The race Tom loses.": (
        "Ann wins. Tom loses."
    ),
    "Ann won.\n\nJUST WATCHED A race Replay More Videos ... MUST WATCH A race 01:30": "Ann won.",
    "Ann Bell Ann Marie BellBell leads the race Voters go to the polls MORE said so.": (
        "Ann Bell said so."
    ),
    "We won https://t.co/a1B2 — Ann Bell (@annbell) May 1": "We won — Ann Bell May 1",
}
PROSE = [
    "Click here to reset the password. It will be sent to you.",
    "Advertisement revenue fell.",
    "She asked us to\nsign up for the course that\nshe teaches.",
    "The NPR/PBS NewsHour/Marist poll shows a tie.",
    "A Reuters/Ipsos poll shows a tie.",
    "Getty Images said that it would sue.",
    "SÃO PAULO, R&D and Âme are spelt so.",
    "By signing up you agree to pay the fee.",
    "Tom Hale contributed to this report, which the board then rejected.",
    "Photos: Ann sent a film to Tom.",
    "Ann Bell told Tom McBell that the town, after so many years, wants MORE trains.",
    "Write to ann@a.org or ask @annbell.",
]


@pytest.mark.parametrize(("text", "read"), REPAIRED.items())
def test_debris_is_not_read(text, read):
    assert " ".join(repaired_prose(Document("", text)).text.split()) == read


@pytest.mark.parametrize("text", PROSE)
def test_prose_that_looks_like_debris_is_read(text):
    assert repaired_prose(Document("", text)) is None


def test_a_text_of_nothing_but_debris_has_no_entities():
    assert corefinery.load().resolve("Advertisement").clusters == ()


def test_names_are_repaired_and_offsets_stay():
    text = "ZoÃ« Bell sold the firm. (Tom Hale/Getty Images)\n\nShe saidÂ\xa0she was tired."
    result = corefinery.load().resolve(text, singletons=True)
    [zoe] = [cluster for cluster in result.clusters if len(cluster) > 1]
    assert zoe.name == "Zoë Bell"
    assert [mention.text for mention in zoe] == ["ZoÃ« Bell", "She", "she"]
    assert not any("Hale" in mention.text for cluster in result.clusters for mention in cluster)


def test_given_mentions_may_lie_in_a_credit():
    text = "Ann waves. (Tom Hale/Getty Images)"
    result = corefinery.load().resolve(Input(text, mentions=[(0, 3), (12, 20)]), singletons=True)
    assert {m.text for cluster in result.clusters for m in cluster} == {"Ann", "Tom Hale"}


def test_a_stored_parse_keeps_its_repairs():
    [parse] = parse_all([Document("a", "ZoÃ« won.\n\nAdvertisement\n\nShe waved.")])
    [(_, stored)] = decode_parses(encode_parses("shard", {"digest": parse}))
    assert stored.words == parse.words == ["Zoë", "won", ".", "She", "waved", "."]


def test_rewriting_changes_nothing_but_its_edits():
    chance, pieces = random.Random(0), [*REPAIRED, *PROSE, "Ann Bell sold her house."]
    texts = [chance.choice([" ", "\n\n", "\r\n"]).join(chance.sample(pieces, 6)) for _ in range(20)]
    results = list(corefinery.load().pipe(texts))
    assert any(result.replacements for result in results)
    for text, result in zip(texts, results, strict=True):
        assert result.text == text
        assert all(text[m.start : m.end] == m.text for each in result.clusters for m in each)
        replaced = {text[each.start : each.end].lower() for each in result.replacements}
        assert replaced <= {"she", "her", "it"}
