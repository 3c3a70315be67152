"""The bundled forests find their features by name."""

import numpy as np
import pytest

from corefinery.appositions.detect import bundled_detector, find_appositions
from corefinery.appositions.written import detector as written
from tests.appositions.test_detect import parse_text

WRITTEN = "Mary Jones, the president of Acme, and Bob Lee, its treasurer, resigned."


def with_one_more(features, value):
    items = list(features.items())
    return dict([*items[:3], ("added", value), *items[3:]])


@pytest.mark.parametrize("function", ["describe_phrases", "describe_pairs"])
def test_a_new_written_feature_changes_no_answer(function, monkeypatch):
    parse, describe = parse_text(WRITTEN), getattr(written, function)
    before = find_appositions(parse)

    def describe_more(*arguments):
        columns = describe(*arguments)
        return with_one_more(columns, np.full(len(columns["next#"]), 7))

    monkeypatch.setattr(written, function, describe_more)
    assert before
    assert find_appositions(parse) == before


def test_a_saved_detector_needs_no_frozen_list(tmp_path, monkeypatch):
    parse, detector = parse_text(WRITTEN), bundled_detector()
    detector.save(tmp_path)
    monkeypatch.setattr(written.format_1, "WRITTEN_PHRASES", ())
    monkeypatch.setattr(written.format_1, "WRITTEN_PAIRS", ())
    assert written.WrittenDetector.load(tmp_path).find(parse) == detector.find(parse)
