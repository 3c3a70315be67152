import json

import pyarrow as pa
import pyarrow.parquet as pq

from corefinery.core.document import Document
from corefinery.formats.splits import read_annotated
from corefinery.training.bundled.teaching_text import (
    APPOSITION_LABELS,
    MODEL_LABELS,
    add_model_labels,
    apposition_texts,
    choose_openings,
    text_digest,
    word_runs,
)

HELD_OUT = "The harbour master said that he had never seen so many ships in one week."


def test_openings_have_pronouns_end_with_a_sentence_and_avoid_held_out_text():
    story = "She opened the shop at nine and sold her first loaf. " * 100
    texts = {
        **{f"story {number}": story for number in range(20)},
        "overlaps at its end": story + HELD_OUT.upper(),
        "no pronouns": "Prices rose by two percent in the first quarter. " * 100,
    }

    chosen = choose_openings("slate", map(Document, texts, texts.values()), word_runs(HELD_OUT))

    assert {name for _, name, _ in chosen} == {f"slate/story {number}" for number in range(20)}
    assert all(text.endswith("loaf.") and len(text.split()) <= 750 for _, _, text in chosen)
    assert len({text for _, _, text in chosen}) > 1


def test_labels_reach_only_the_very_text_that_was_labelled(tmp_path):
    row = {"id": "a", "digest": text_digest(HELD_OUT)}
    row["clusters"] = [[{"start": 0, "end": 18}, {"start": 29, "end": 31}]]
    pq.write_table(pa.Table.from_pylist([row], pq.read_schema(MODEL_LABELS)), tmp_path / "labels")
    edited = {"id": "b", "text": f" {HELD_OUT}"}

    others, [labelled] = add_model_labels(
        [{"id": "a", "text": HELD_OUT}, edited], tmp_path / "labels"
    )

    assert others == [edited]
    (tmp_path / "labelled.jsonl").write_text(json.dumps(labelled))
    [record] = read_annotated(str(tmp_path / "labelled.jsonl"))
    [cluster] = record.annotation.clusters
    assert [HELD_OUT[each.start : each.end] for each in cluster] == ["The harbour master", "he"]
    assert record.split == "train"


def test_labelled_sentences_are_joined_with_their_appositions_in_place(tmp_path):
    text = "It rained. Ann Lee, a vet, left."
    pair = {"head": [0, 7], "attribute": [9, 14]}
    row = {"digest": text_digest(text), "start": 11, "end": 32, "split": "train"}
    rows = [row | {"appositions": [pair]}] * 2 + [row | {"digest": "other", "appositions": []}]
    table = pa.Table.from_pylist(rows, pq.read_schema(APPOSITION_LABELS))
    pq.write_table(table, tmp_path / "labels")

    [joined] = apposition_texts([{"text": text}], tmp_path / "labels")

    spans = [each[role] for each in joined["appositions"] for role in ("head", "attribute")]
    assert [joined["text"][s["start"] : s["end"]] for s in spans] == ["Ann Lee", "a vet"] * 2
    assert len({span["start"] for span in spans}) == 4
