"""What the stages that use labels ask of a parsed annotated source."""

from corefinery.core.document import Clusters
from corefinery.core.errors import CorefineryError
from corefinery.storage.annotations import decode_annotations
from corefinery.storage.schemas import ANNOTATIONS, DOCUMENTS
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    Artifact,
)

SAMPLE_CAVEAT = "the embedded sample is tiny and model-labelled, so this is no claim of quality"


def read_splits(annotated: Artifact) -> dict[str, str]:
    """Each document's split, by id."""
    documents = current_session().workspace.read(annotated, DOCUMENTS, ["document_id", "split"])
    return dict(zip(*documents.to_pydict().values(), strict=True))


def require_split(annotated: Artifact, split: str) -> None:
    if split not in read_splits(annotated).values():
        raise CorefineryError(
            f"{annotated.source}: no document falls in the {split} split. "
            "Add documents, or put them in folders named train, dev and test."
        )


def read_keys(annotated: Artifact, split: str | None) -> dict[str, Clusters]:
    """The gold clusters of one split's documents or of all, by id, in the source's order."""
    labels = decode_annotations(current_session().workspace.read(annotated, ANNOTATIONS))
    splits = read_splits(annotated)
    return {id: labels[id].clusters for id in splits if split in (None, splits[id])}


def describe_given(annotated: Artifact) -> str:
    """What a resolver gets besides the text, such as `gold tokens, sentences`."""
    given = [*annotated.details["given"]]
    if "corpus-trees" in annotated.settings["parser"]:
        given.append("trees")
    return f"gold {', '.join(given)}" if given else "raw text"


def data_label(annotated: Artifact) -> str:
    """How a model records its training data: by name and content, with no path."""
    return f"{short_name(annotated.source)} ({content_tag(annotated)})"


def content_tag(annotated: Artifact) -> str:
    return f"content {annotated.details['labels'][:12]}"
