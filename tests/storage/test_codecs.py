from dataclasses import fields

import numpy as np
import pyarrow as pa

from corefinery.core.document import AnnotatedApposition, AnnotatedMention, Annotation, Span
from corefinery.core.parse import Parse
from corefinery.storage.annotations import decode_annotations, encode_annotation
from corefinery.storage.parses import decode_parses, encode_parses
from corefinery.storage.schemas import ANNOTATIONS, PARSES
from corefinery.storage.workspace import Workspace
from tests.builders import build_parse


def through_parquet(folder, table, rows):
    workspace = Workspace(folder)
    return workspace.read_table(table, [workspace.write_table(table, rows)])


def test_parses_survive_storage(tmp_path):
    sentences = "Zoë/NNP/2/nsubj/B-PERSON sang/VBD/0/root/O/sing", "🎉/UH/0/root"
    parses = {
        "first": build_parse("Yes/UH/0/root"),
        "empty": build_parse(),
        "last": build_parse(*sentences, speakers=["Ann", ""]),
    }
    rows = through_parquet(tmp_path, PARSES, encode_parses("shard", parses))
    decoded = dict(decode_parses(rows))
    assert list(decoded) == list(parses)
    for digest, parse in parses.items():
        for field in fields(Parse):
            assert np.array_equal(getattr(decoded[digest], field.name), getattr(parse, field.name))
    assert [parse.words for _, parse in decode_parses(rows, {"last"})] == [["Zoë", "sang", "🎉"]]


def test_a_shard_in_which_everything_failed_is_empty(tmp_path):
    assert not list(decode_parses(through_parquet(tmp_path, PARSES, encode_parses("shard", {}))))


def test_annotations_survive_storage(tmp_path):
    mention = AnnotatedMention(0, 9, Span(4, 9), "person", (Span(0, 2), Span(4, 9)))
    labels = {
        "rich": Annotation(
            ((mention, AnnotatedMention(12, 14)),),
            (AnnotatedApposition(Span(0, 2), Span(4, 9)),),
            ("(ROOT (NN x))",),
        ),
        "bare": Annotation(()),
    }
    rows = pa.Table.from_pylist(
        [encode_annotation(*item) for item in labels.items()], ANNOTATIONS.schema
    )
    assert decode_annotations(through_parquet(tmp_path, ANNOTATIONS, rows)) == labels
