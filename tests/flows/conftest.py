import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from corefinery.flows import Execution, Summary, pipeline_flow
from tests.flows.helpers import copy_annotated, stories, write_corpus


class Built(NamedTuple):
    workspace: str
    corpus: str
    annotated: str
    summary: Summary
    name: str


@pytest.fixture(scope="session")
def built(execution, tmp_path_factory):
    """One whole run of the pipeline, which no test may change."""
    folder = tmp_path_factory.mktemp("built")
    corpus = write_corpus(folder / "corpus.jsonl", stories(30))
    annotated, workspace = copy_annotated(folder / "annotated"), str(folder / "workspace")
    summary = pipeline_flow.with_options(flow_run_name=f"built-{folder.parent.name}")(
        corpus, annotated=annotated, resolver="tree", workspace=workspace, execution=execution
    )
    return Built(workspace, corpus, annotated, summary, f"built-{folder.parent.name}")


@pytest.fixture
def workspace(built, tmp_path):
    """A copy of that run's workspace."""
    return str(shutil.copytree(built.workspace, Path(tmp_path, "workspace")))


@pytest.fixture
def no_cluster(prefect_environment):
    """An `execution` that fails as soon as anything needs a worker."""
    return Execution(scheduler="no-such-protocol://")
