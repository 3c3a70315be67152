import pytest

from tests.resolvers.neural import tiny

tiny.skip_without_extra()

import corefinery  # noqa: E402
from corefinery.flows import EncoderSettings, evaluate_flow, train_flow  # noqa: E402
from corefinery.storage.workspace import Workspace  # noqa: E402
from tests.flows.helpers import copy_annotated, statuses  # noqa: E402


@pytest.mark.slow
def test_encodings_are_cached_by_document_and_the_model_resolves(execution, tmp_path):
    encoder = EncoderSettings(name=str(tiny.save_tiny_encoder(tmp_path / "encoder")))
    annotated, output = copy_annotated(tmp_path / "annotated", train=6), str(tmp_path / "model")
    shared = {"workspace": str(tmp_path / "workspace"), "execution": execution}

    def train(**options):
        summary = train_flow(annotated, resolver="neural", **options, **shared)
        encoded = Workspace.open(shared["workspace"]).manifests("encode")
        return statuses(summary)["train"], {(each.key, each.created) for each in encoded}

    status, first = train(encoder=encoder, output=output)
    assert (status, len(first)) == ("computed", 8)
    assert train(encoder=encoder) == ("reused", first)
    copy_annotated(tmp_path / "annotated", train=7)
    status, second = train(start_from=output)
    assert (status, len(second), first < second) == ("computed", 9, True)

    assert evaluate_flow(annotated, model="trained", **shared).failures == 0
    result = corefinery.load(output).resolve("Maria Lind runs a firm. Maria Lind said so.")
    # A head this small learns to link a repeated name, but not reliably where it ends.
    assert [0, 24] in [[m.start for m in cluster] for cluster in result.clusters]
