from corefinery.appositions.detect import find_appositions
from corefinery.core.document import Document
from corefinery.induction.counting import count_name_types
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import load_model

FIRMS = [
    f"{first} {second}"
    for first in ("Alder", "Birch", "Cedar", "Maple", "Rowan")
    for second in ("Holdings Inc", "Systems Corp", "Industries Ltd", "Capital Plc")
]


def parse_all(texts):
    return list(load_parser(ParserSettings()).parse(Document("", text) for text in texts))


def linked_texts(model, parse):
    clusters = model.resolve(parse).clusters(parse)
    return [
        [parse.text[m.start : m.end] for m in cluster] for cluster in clusters if len(cluster) > 1
    ]


def check_adaptation(model):
    [story] = parse_all(
        ["Willow Foods Inc raised prices on Monday. The unicorn blamed high wages."]
    )
    corpus = parse_all(f"{firm}, a unicorn, hired more staff." for firm in FIRMS)
    induced = Lexicon(count_name_types((parse, find_appositions(parse)) for parse in corpus))

    assert linked_texts(model, story) == []
    assert linked_texts(model.with_lexicon(induced), story) == [["Willow Foods Inc", "The unicorn"]]


def test_induction_from_unlabelled_text_changes_a_decision():
    check_adaptation(load_model("ranker"))
