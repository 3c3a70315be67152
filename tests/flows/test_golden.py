"""A stage whose output changes must change its key, or old workspaces would serve stale tables.

After raising a stage's version, or changing a model or the sample, record again:

    COREFINERY_RECORD_GOLDEN=1 pytest tests/flows/test_golden.py

Recording refuses an output that changed while nothing in its key did.
"""

import json
import os
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from corefinery.flows import link_flow
from corefinery.resolvers.model import model_fingerprint
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.manifests import make_key
from corefinery.storage.workspace import Workspace
from corefinery.tasks import evaluate, induce, learn, link, resolve, train
from corefinery.tasks.runtime.stage import recipe
from tests.flows.helpers import rows

GOLDEN = Path(__file__).with_name("golden.json")
VERSIONS = {
    "count": induce.COUNT_VERSION,
    "thesaurus": induce.THESAURUS_VERSION,
    "induce": induce.VERSION,
    "learn": learn.VERSION,
    "train": train.VERSION,
    "evaluate": evaluate.VERSION,
    "resolve": resolve.VERSION,
    "link": link.VERSION,
}
LEXICON = ("count", "thesaurus", "induce")
STAGES = {
    # stage: (the tables that show its output, the stages before it besides parsing)
    "parse": (["parses"], ()),
    "count": (["appositions", "noun_evidence", "noun_counts", "names", "triples"], ()),
    "thesaurus": (["thesaurus"], ("count",)),
    "induce": (["semantic_classes"], ("count",)),
    "learn": (["patterns", "anaphoricity", "coreferentiality"], LEXICON),
    "train": (["mentions"], (*LEXICON, "resolve")),
    "evaluate": (["scores", "key_mentions", "response_mentions"], (*LEXICON, "train", "resolve")),
    "resolve": (
        [
            "mentions",
            "entities",
            "edits",
            "rewritten",
            "named_entities",
            "named_mentions",
            "document_quotes",
        ],
        LEXICON,
    ),
    "link": (["corpus_entities", "corpus_mentions", "quotes"], (*LEXICON, "resolve")),
}
BY_RANKER = ("resolve", "link")
# A shard's key holds the version, and rounding decides the order of equally near neighbours.
# These texts are plain, so they have no `prose`.
UNSTABLE_COLUMNS = {"shard", "neighbour", "prose"}


@pytest.fixture(scope="module")
def resolved(built, execution, tmp_path_factory):
    """The same corpus under the bundled ranker."""
    workspace = str(shutil.copytree(built.workspace, tmp_path_factory.mktemp("golden") / "copy"))
    link_flow(built.corpus, model="ranker", workspace=workspace, execution=execution)
    return workspace


def describe_inputs(stage, workspace):
    artifacts = current_artifacts(Workspace(workspace))
    contents = [artifacts[role].details["content"] for role in ("parse", "annotated")]
    if stage == "parse":
        return make_key(contents)
    earlier = [VERSIONS[name] for name in STAGES[stage][1]]
    model = stage in BY_RANKER and model_fingerprint("ranker")
    return make_key(contents, recipe(VERSIONS[stage]), earlier, model)


def describe_output(stage, workspace):
    """Discrete values by hash, and reals by their means, since last digits vary by CPU."""
    discrete, reals = [], {}
    for table in STAGES[stage][0]:
        for row in rows(workspace, table):
            kept = {name: value for name, value in row.items() if name not in UNSTABLE_COLUMNS}
            for name in [name for name, value in kept.items() if isinstance(value, float)]:
                reals.setdefault(f"{table}.{name}", []).append(kept.pop(name))
            discrete.append(json.dumps(kept))
    means = {name: round(fmean(values), 5) for name, values in reals.items()}
    return {"rows": len(discrete), "hash": make_key(sorted(discrete)), **means}


@pytest.mark.parametrize("stage", STAGES)
def test_output_changes_only_with_the_key(stage, built, resolved):
    workspace = resolved if stage in BY_RANKER else built.workspace
    inputs, output = describe_inputs(stage, workspace), describe_output(stage, workspace)
    golden = json.loads(GOLDEN.read_text()) if GOLDEN.exists() else {}
    if golden.get(stage, {}).get("inputs") == inputs:
        advice = f"The output of {stage} changed: raise its version in its module under tasks/."
        assert output == pytest.approx(golden[stage]["output"], abs=1e-3), advice
    elif os.environ.get("COREFINERY_RECORD_GOLDEN"):
        golden[stage] = {"inputs": inputs, "output": output}
        GOLDEN.write_text(json.dumps(golden, indent=2) + "\n")
    else:
        pytest.fail(
            f"The version or inputs of {stage} changed: record its output again.\n{__doc__}"
        )
