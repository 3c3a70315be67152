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
PEOPLE = [
    f"{first} {second}"
    for first in ("Mary", "John", "Susan", "Peter", "Helen")
    for second in ("Novak", "Okafor", "Lindqvist", "Moreau")
]


def parse_all(texts):
    return list(load_parser(ParserSettings()).parse(Document("", text) for text in texts))


def linked_texts(model, parse):
    clusters = model.resolve(parse).clusters(parse)
    return [
        [parse.text[m.start : m.end] for m in cluster] for cluster in clusters if len(cluster) > 1
    ]


def check_adaptation(model):
    [story] = parse_all(["Ann Hale met Willow Foods Inc on Monday. The unicorn blamed high wages."])

    def after_reading(names):
        corpus = parse_all(f"{name}, a unicorn, hired more staff." for name in names)
        induced = Lexicon(count_name_types((parse, find_appositions(parse)) for parse in corpus))
        return linked_texts(model.with_lexicon(induced), story)

    assert after_reading(PEOPLE) == [["Ann Hale", "The unicorn"]]
    assert after_reading(FIRMS) == [["Willow Foods Inc", "The unicorn"]]


def test_induction_from_unlabelled_text_changes_a_decision():
    check_adaptation(load_model("ranker"))
