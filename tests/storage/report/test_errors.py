import pytest

from corefinery.storage.report.errors import analyse_errors
from corefinery.storage.report.excerpts import Texts
from corefinery.storage.views import connect
from corefinery.storage.workspace import Workspace
from tests.builders import build_parse
from tests.storage.report.newsroom import add_texts, shown
from tests.storage.small_workspace import add_artifact

PARSE = build_parse(
    "Mayor/NNP/2/nmod:desc Ann/NNP/4/nsubj Lee/NNP/2/flat met/VBD/0/root her/PRP$/6/nmod:poss "
    "son/NN/4/obj",
    "The/DT/2/det mayor/NN/4/nsubj herself/PRP/2/nmod spoke/VBD/0/root",
)


def rows(entities):
    return [
        {"document_id": "a", "entity": entity, "mention": number, "kind": "any", "text": text}
        | {"start": (start := PARSE.text.index(text)), "end": start + len(text)}
        | {"antecedent": number - 1 if number else None}
        for entity, texts in enumerate(entities)
        for number, text in enumerate(texts)
    ]


def judge(folder, key, response):
    workspace = Workspace.create(folder)
    annotated = add_texts(workspace, {"a": PARSE}, "annotated", "gold")
    tables = {"key_mentions": rows(key), "response_mentions": rows(response)}
    add_artifact(workspace, "evaluate", "gold", tables)
    return analyse_errors(connect(workspace), Texts(workspace, annotated))


@pytest.mark.parametrize(
    ("gold", "predicted", "recall", "precision"),
    [
        ("Ann Lee", ["Ann Lee", "The mayor"], "correct", "correct"),
        ("Ann Lee", ["Mayor Ann Lee", "The mayor"], "edge", "edge"),
        ("Ann Lee", ["Lee", "The mayor"], "edge", "edge"),
        ("Ann Lee", ["Ann Lee", "The mayor herself"], "edge", "edge"),
        ("her", ["her son", "The mayor"], "wrong", "wrong"),
        ("Ann Lee", ["Ann Lee", "herself"], "missed", "missed"),
        ("Ann Lee", ["Mayor Ann Lee", "Ann Lee"], "missed", "unlinked"),
    ],
)
def test_a_wrong_edge_is_not_another_entity(tmp_path, gold, predicted, recall, precision):
    judged = judge(tmp_path, [[gold, "The mayor"]], [predicted])
    assert [row["outcomes"] for row in judged] == [{recall: 1}, {precision: 1}]


def test_an_example_marks_both_antecedents(tmp_path):
    recall, _ = judge(tmp_path, [["Ann Lee", "The mayor"]], [["Mayor Ann Lee", "The mayor"]])
    [example] = recall["examples"]
    assert shown(example["pieces"]).startswith("[Mayor [Ann Lee]] met her son")
    assert (example["gold"]["text"], example["chosen"]["text"]) == ("Ann Lee", "Mayor Ann Lee")
