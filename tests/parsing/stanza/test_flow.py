import json

import pytest

from tests.flows.helpers import rows, write_corpus

pytestmark = pytest.mark.slow


def test_the_parse_flow_runs_stanza_on_workers(stanza_folder, run_command, tmp_path):
    texts = {"a": "Boris's nurse thanked him.\r\nShe called Gus.", "b": "😀 Ada helped the pilot."}
    corpus = write_corpus(tmp_path / "corpus.jsonl", texts)
    workspace = str(tmp_path / "workspace")

    def parse():
        options = ["--parser", "stanza", "--parser-model", stanza_folder, "--workers", 1, "--json"]
        finished = run_command("parse", corpus, "--workspace", workspace, *options)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)["documents"]

    assert parse() == {"total": 2, "parsed": 2, "reused": 0, "failed": 0}
    assert parse() == {"total": 2, "parsed": 0, "reused": 2, "failed": 0}
    tokens = {row["text"]: row["tokens"] for row in rows(workspace, "parses")}
    first = tokens[texts["a"]]
    assert [texts["a"][token["start"] : token["end"]] for token in first[:2]] == ["Boris", "'s"]
    # spaCy would say "thank": this lemma comes from the tiny model's dictionary.
    assert first[3]["lemma"] == "thanked"
