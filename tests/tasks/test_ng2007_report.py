import pytest

from corefinery.core.tables import table_from_rows
from corefinery.experiments.ng2007 import results
from corefinery.experiments.ng2007 import tables as ng2007_tables
from corefinery.experiments.ng2007.design import SYSTEMS
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.common.tally import Tally
from corefinery.resolvers.tree.tree import DecisionTree, Node
from corefinery.scoring.counts import count_document
from corefinery.scoring.settings import ScoreSettings
from corefinery.tasks.experiments.ng2007_report import write_report
from corefinery.tasks.settings import InductionSettings
from tests.scoring.letters import clusters

GENRES = {f"d{n}": "bnews" if n < 8 else "n|wire" for n in range(10)}
STATED = {
    "data": "ace",
    "split": "test",
    "match": "head",
    "singletons": "keep",
    "given": "raw text",
    "caveat": None,
}


@pytest.fixture(scope="module")
def report():
    """Only the expanded system finds the whole entity, and only in broadcast news."""
    tree = DecisionTree((Node(9, 4, "HEAD_MATCH", 1, 1, 2), Node(4, 4), Node(5, 0)))
    whole, part = (
        count_document(clusters("abc"), clusters(found), ScoreSettings()) for found in ("abc", "ab")
    )
    outcomes = {s.name: results.Outcome(tree, 0.25, dict.fromkeys(GENRES, part)) for s in SYSTEMS}
    outcomes["Expanded"].counts.update({f"d{n}": whole for n in range(8)})
    rows = {
        ng2007_tables.SCORES: [
            (*row, *STATED.values()) for row in results.score_rows(outcomes, GENRES, seed=0)
        ],
        ng2007_tables.TREES: list(results.tree_rows(outcomes)),
        ng2007_tables.DEPTHS: list(results.depth_rows(outcomes)),
        ng2007_tables.CLASSES: [(10, "paper", "first sense", 1200, 90.0, 75.0)],
        ng2007_tables.SPOT_CHECKS: list(results.spot_check_rows(Lexicon.empty(), Tally.sum([]))),
    }
    conditions = STATED | {"resolver": "tree", "corpus": "wsj", "has_dev": False, "seed": 0}
    return write_report(
        conditions | {"induction": InductionSettings().model_dump()},
        {table: table_from_rows(found, table).to_pylist() for table, found in rows.items()},
    )


def test_genres_are_scored_and_starred_apart(report):
    line = next(line for line in report.splitlines() if line.startswith("| 3 | Expanded"))
    assert line.replace("\\", "").strip("| ").split(" | ")[4:] == [
        *("90.0", "100.0", "94.7*"),
        *("100.0", "100.0", "100.0*"),
        *("50.0", "100.0", "66.7"),
    ]
    assert r"n\|wire" in report


def test_what_the_data_lacks_is_said(report):
    assert "no dev split" in report
    assert report.count("no evidence") == 4


def test_depths_and_class_accuracy_are_shown(report):
    assert r"| HEAD\_MATCH | 1 | 1 | 1 |" in report
    assert "| 10% | paper | first sense | 1,200 | 90.0 | 75.0 |" in report
