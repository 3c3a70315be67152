import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery import CorefineryError, Replacement, Result, original_span
from tests.entities.marked import result_of


@st.composite
def rewritable(draw):
    pieces = st.text(min_size=1, max_size=4)
    text, replacements = "", []
    for kept, old, new, confidence in draw(
        st.lists(st.tuples(st.text(max_size=4), pieces, pieces, st.floats(0, 1)))
    ):
        start = len(text) + len(kept)
        text += kept + old
        replacements.append(
            Replacement(start=start, end=len(text), text=new, confidence=confidence)
        )
    return Result(text=text + draw(pieces), replacements=tuple(replacements))


@given(rewritable(), st.floats(0, 1))
def test_edits_map_every_character_back(result, threshold):
    rewritten, edits = result.rewrite(threshold), result.edits(threshold)
    replaced = {i: edit for edit in edits for i in range(edit.new_start, edit.new_end)}
    assert all(rewritten[edit.new_start : edit.new_end] == edit.text for edit in edits)
    for offset, character in enumerate(rewritten):
        start, end = original_span(edits, offset, offset + 1)
        if offset in replaced:
            assert (start, end) == (replaced[offset].start, replaced[offset].end)
        else:
            assert result.text[start:end] == character


def test_a_result_survives_json():
    marked = "😀 [Ann Hale, a nurse]{a}, said [she]{a}'s tired."
    result = result_of(marked, appositions=[("Ann Hale", "a nurse")])
    data = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    restored = Result.from_dict(data)
    assert restored == result
    assert (
        restored.rewrite() == data["rewritten"] == "😀 Ann Hale, a nurse, said Ann Hale is tired."
    )


def test_keys_from_a_later_version_are_ignored():
    result = result_of("[Ann]{a} said [she]{a} won.")
    data = result.to_dict() | {"language": "en"}
    data["clusters"][0][0]["gender"] = "female"
    assert Result.from_dict(data) == result


def test_a_row_of_an_earlier_release_still_rewrites():
    data = result_of("[Ann]{a} won. [She]{a} left.").to_dict()
    del data["expansions"]
    for change in data["replacements"]:
        del change["kind"], change["entity"], change["mention"]
    restored = Result.from_dict(data)
    assert restored.rewrite(descriptions=True) == "Ann won. Ann left."
    assert restored.chunks([(9, 18)])[0].text == "Ann left."


def test_a_row_of_another_kind_is_refused_by_name():
    row = {"id": "a", "status": "ok", "text": "Hi.", "clusters": [], "appositions": []}
    with pytest.raises(CorefineryError, match="lacks entities, replacements"):
        Result.from_dict(row)
