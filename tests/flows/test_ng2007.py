import json

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.experiments.ng2007.design import SYSTEMS, choose_share, genre_group
from corefinery.flows import Ng2007Settings, ng2007_flow
from corefinery.scoring.scores import METRICS


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return str(tmp_path_factory.mktemp("ng2007"))


@pytest.fixture(scope="module")
def result(workspace, execution):
    return ng2007_flow(workspace=workspace, execution=execution)


def by_system(rows):
    return {row["system"]: row for row in rows}


def test_every_system_is_scored_and_tested_against_its_reference(result):
    scores = [row for row in result.tables["ng2007_scores"] if row["genre"] == "all"]
    assert len(scores) == len(SYSTEMS) * len(METRICS)
    assert all("no claim of quality" in row["caveat"] for row in scores)
    muc = by_system(row for row in scores if row["metric"] == "muc")
    assert all(row["f1"] > 20 for row in muc.values())
    assert muc.pop("Baseline")["p_value"] is None
    assert all(0 < row["p_value"] <= 1 for row in muc.values())
    assert muc["Without SEM_SIM"]["reference"] == "Expanded"


def test_the_control_has_the_expanded_trees_training_pairs(result):
    pairs = {name: row["pairs"] for name, row in by_system(result.tables["ng2007_trees"]).items()}
    assert pairs["Baseline, half the data"] == pairs["Expanded"] < pairs["Baseline"]
    assert pairs["Soon's features"] == pairs["Baseline"]


def test_a_tree_tests_only_its_systems_features(result):
    used = {(r["system"], r["feature"]) for r in result.tables["ng2007_depths"] if r["depth"]}
    assert used <= {(system.name, feature) for system in SYSTEMS for feature in system.features}
    assert {system for system, _ in used} == {system.name for system in SYSTEMS}


def test_the_report_shows_the_stored_figures_and_their_settings(result):
    first = result.tables["ng2007_scores"][0]
    assert (
        f"| {first['recall']:.1f} | {first['precision']:.1f} | {first['f1']:.1f} |" in result.report
    )
    assert "exact match, singletons dropped" in result.report
    assert by_system(result.tables["ng2007_trees"])["Expanded"]["top"] in result.report


@pytest.mark.slow
def test_the_command_reuses_the_result(result, workspace, run_command):
    finished = run_command("experiment", "ng2007", "--workspace", workspace, "--json")
    printed = json.loads(finished.stdout)
    assert {stage["status"] for stage in printed["summary"]["stages"]} == {"reused"}
    assert printed["tables"] == result.tables


def test_head_match_is_refused_for_a_source_without_heads(result, workspace, execution):
    with pytest.raises(CorefineryError, match="no heads"):
        ng2007_flow(
            experiment=Ng2007Settings(match="head"), workspace=workspace, execution=execution
        )


def test_smaller_shares_lie_within_larger_ones():
    digests = [f"{n * 37 % 101:03}" for n in range(50)]
    tenth, third = choose_share(digests, 10), choose_share(digests * 2, 30)
    assert (len(tenth), len(third)) == (5, 15)
    assert tenth < third


def test_only_gums_genres_are_grouped():
    assert genre_group("GUM_news_x", "news") == "expository"
    assert genre_group("story", "news") == "news"
