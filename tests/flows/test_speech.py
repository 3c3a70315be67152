import json
from pathlib import Path

import pytest
import safetensors.numpy

from corefinery.core.errors import CorefineryError
from corefinery.flows import SpeechSettings, speech_flow
from tests.resolvers.neural.tiny import save_tiny_encoder, skip_without_extra
from tests.training.transcripts.treebank import write_ctm, write_treebank

pytestmark = pytest.mark.slow
pytest.importorskip("pycrfsuite", reason="needs corefinery[speech]")

SETTINGS = SpeechSettings(epochs=20, stumps=20)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    texts = write_treebank(folder / "treebank")
    return {
        "annotated": str(folder / "treebank"),
        "recognised": write_ctm(folder / "heard.ctm", texts),
        "workspace": str(folder / "workspace"),
    }


@pytest.fixture(scope="module")
def result(sources, execution):
    return speech_flow(**sources, experiment=SETTINGS, execution=execution)


def test_every_system_learns_the_pattern_under_every_condition(result):
    rows = [row for row in result.results.scores if row["unit"] == "spans"]
    f1 = {(row["system"], row["condition"]): row["f1"] for row in rows}
    for system in ("BP", "IOB", "PH", "BP+IOB", "BP+PH", "Joint pairs", "Oracle, chunker"):
        assert min(f1[system, "REF-auto"], f1[system, "ASR-auto"]) > 90, system
    assert f1["PH", "REF-manual"] == f1["Joint pairs", "REF-manual"] == 100
    assert f1["Adjacent NPs, head first", "REF-manual"] == 50


def test_table_one_counts_words_appositions_and_word_errors(result):
    assert result.results.data[2] == {
        "split": "test",
        "documents": 2,
        "words": 260,
        "appositions": 40,
        "recognised_words": 260,
        "word_error_rate": round(100 * 60 / 260, 1),
    }
    assert result.results.has_pauses
    assert result.results.is_trained_on_asr
    assert "| test | 2 | 260 | 40 | 260 | 23.1% |" in result.report


def test_the_command_reuses_the_result(result, sources, run_command):
    options = [part for name, value in sources.items() for part in (f"--{name}", value)]
    arguments = ("--epochs", str(SETTINGS.epochs), "--stumps", str(SETTINGS.stumps), "--json")
    printed = json.loads(run_command("experiment", "speech", *options, *arguments).stdout)
    assert {stage["status"] for stage in printed["summary"]["stages"]} == {"reused"}
    assert printed["report"] == result.report


def test_an_encoder_gets_networks_of_its_own(result, sources, execution, tmp_path):
    skip_without_extra()
    encoder = str(save_tiny_encoder(tmp_path / "tiny"))
    settings = SETTINGS.model_copy(update={"encoder": encoder})
    encoded = speech_flow(**sources, experiment=settings, execution=execution)
    assert "frozen states" in encoded.report
    assert min(row["f1"] for row in encoded.results.scores if row["system"] == "Joint pairs") > 90
    networks = Path(sources["workspace"]).rglob("network.safetensors")
    has_context = ["context.weight" in safetensors.numpy.load_file(path) for path in networks]
    assert sorted(has_context) == [False] * 3 + [True] * 3


def test_transcripts_of_other_documents_are_refused(result, sources, execution, tmp_path):
    other = write_ctm(tmp_path / "other.ctm", {"elsewhere": [["we", "left"]]})
    with pytest.raises(CorefineryError, match="id of a test document, such as 'test0'"):
        speech_flow(**sources | {"recognised": other}, experiment=SETTINGS, execution=execution)


def test_a_source_without_trees_is_refused(execution, tmp_path):
    with pytest.raises(CorefineryError, match="constituency trees"):
        speech_flow("sample", workspace=str(tmp_path), execution=execution)
