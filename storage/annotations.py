"""Gold labels to and from rows of the `annotations` table."""

from typing import Any

import pyarrow as pa

from corefinery.core.document import AnnotatedApposition, AnnotatedMention, Annotation, Span


def encode_annotation(document_id: str, annotation: Annotation) -> dict[str, Any]:
    return {
        "document_id": document_id,
        "clusters": [list(map(_encode_mention, cluster)) for cluster in annotation.clusters],
        "appositions": [
            {"head": head._asdict(), "attribute": attribute._asdict()}
            for head, attribute in annotation.appositions
        ],
        "trees": list(annotation.trees),
    }


def decode_annotations(rows: pa.Table) -> dict[str, Annotation]:
    """Each document's labels, by id."""
    return {
        row["document_id"]: Annotation(
            clusters=tuple(tuple(map(_decode_mention, cluster)) for cluster in row["clusters"]),
            appositions=tuple(
                AnnotatedApposition(Span(**pair["head"]), Span(**pair["attribute"]))
                for pair in row["appositions"]
            ),
            trees=tuple(row["trees"]),
        )
        for row in rows.to_pylist()
    }


def _encode_mention(mention: AnnotatedMention) -> dict[str, Any]:
    return {
        "start": mention.start,
        "end": mention.end,
        "head": mention.head._asdict() if mention.head else None,
        "entity_type": mention.entity_type,
        "parts": [part._asdict() for part in mention.parts],
    }


def _decode_mention(row: dict[str, Any]) -> AnnotatedMention:
    return AnnotatedMention(
        start=row["start"],
        end=row["end"],
        head=Span(**row["head"]) if row["head"] else None,
        entity_type=row["entity_type"],
        parts=tuple(Span(**part) for part in row["parts"]),
    )
