import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefinery.core.document import Document
from corefinery.core.errors import CorefineryError, Failure
from corefinery.formats.readers.pauses import utterance_starts
from corefinery.formats.reading import read_source

CTM = """;; two recordings
show 1 0.0 0.2 MY 0.9
show 1 0.2 0.3 AUNT
show 1 0.7 0.3 ROSA -3.1

show 1 1.0 0.2 %HESITATION
show 1 1.2 0.3 CALLED
show 1 2.4 0.3 TODAY
call A 0.0 0.3 we
call A 0.4 0.3 left
call A 3.0 0.3 early
call B 0.2 0.1 yeah
"""


def read(folder, name, content):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else json.dumps(content).encode())
    return [o if isinstance(o, Failure) else o.document for o in read_source(str(path))]


def timed_words(document):
    return [(document.text[t.start : t.end], t.begins, t.ends) for t in document.times]


def test_ctm_has_a_document_a_recording_split_at_long_pauses(tmp_path, caplog):
    show, call = read(tmp_path, "a.ctm", CTM)
    assert (show.id, show.text, show.breaks) == ("show", "MY AUNT ROSA CALLED\nTODAY", (20,))
    assert timed_words(show)[1:3] == [("AUNT", 0.2, 0.5), ("ROSA", 0.7, 1.0)]
    assert not show.turns
    assert "fillers" in caplog.text
    assert [(call.text[t.start : t.end], t.speaker) for t in call.turns] == [
        ("we left", "A"),
        ("yeah", "B"),
        ("early", "A"),
    ]


def test_ctm_as_saved_on_windows_reads_the_same(tmp_path):
    saved = "\ufeff" + CTM.replace("\n", "\r\n").replace(" ", "\t")
    assert read(tmp_path, "B.CTM", saved) == read(tmp_path, "a.ctm", CTM)


def test_ctm_takes_the_first_alternative(tmp_path):
    rows = ["* * <ALT_BEGIN>", "0 1 ok", "* * <ALT>", "0 1 okay", "* * <ALT_END>", "1 1 then"]
    (document,) = read(tmp_path, "a.ctm", "".join(f"r A {row}\n" for row in rows))
    assert document.text == "ok then"


@pytest.mark.parametrize(
    ("line", "cause"),
    [("r A 0,5 1 hi", "'0,5' is not a time"), ("r A nan 1 hi", "not a time"), ("r A 1", "columns")],
)
def test_a_damaged_ctm_line_fails_its_recording_alone(tmp_path, line, cause):
    failure, other = read(tmp_path, "a.ctm", f"r A 0 1 oh\n{line}\ns A 0 1 fine\n")
    assert cause in failure.reason
    assert failure.place.endswith("a.ctm:2")
    assert other.text == "fine"


def test_a_ctm_recording_in_two_places_is_reported(tmp_path):
    *_, failure = read(tmp_path, "a.ctm", "r A 0 1 a\ns A 0 1 b\nr B 0 1 c\n")
    assert "sort" in failure.reason


@given(
    st.lists(st.tuples(st.integers(0, 200), st.text("abé'", min_size=1)), min_size=1, max_size=50)
)
def test_ctm_keeps_every_word_and_breaks_exactly_at_long_pauses(tmp_path_factory, words):
    lines, clock = [], 0
    for pause, word in words:
        lines.append(f"r A {(clock + pause) / 100} 0.25 {word}\n")
        clock += pause + 25
    (document,) = read(tmp_path_factory.mktemp("ctm"), "a.ctm", "".join(reversed(lines)))
    assert [word for word, *_ in timed_words(document)] == [word for _, word in words]
    assert len(document.breaks) == sum(pause > 85 for pause, _ in words[1:])


def segment(text, start):
    words = [
        {"word": f" {word}", "start": start + number, "end": start + number + 0.75}
        for number, word in enumerate(text.split())
    ]
    return {"text": text, "start": start, "end": words[-1]["end"], "words": words}


def test_whisper_segments_are_utterances(tmp_path):
    segments = [segment(" my aunt rosa called", 0), segment(" she is well", 4)]
    text = " my aunt rosa called she is well"
    (document,) = read(tmp_path, "talk.json", {"text": text, "segments": segments})
    assert (document.id, document.text, document.breaks) == ("talk", text, (21,))
    assert timed_words(document)[4] == ("she", 4, 4.75)


def test_a_punctuated_sentence_runs_across_segments(tmp_path):
    segments = [segment(" Rosa,", 0), segment(" my aunt, called.", 1), segment(" Good.", 5)]
    (document,) = read(tmp_path, "talk.json", {"segments": segments})
    assert (document.text, document.breaks) == ("Rosa, my aunt, called. Good.", (22,))


def test_whisper_words_without_segments_are_split_at_pauses(tmp_path):
    words = segment("my aunt rosa called", 0)["words"] + segment("she is well", 9)["words"]
    chunks = [{"text": w["word"], "timestamp": [w["start"], w["end"]]} for w in words]
    (document,) = read(tmp_path, "talk.json", {"words": words})
    assert document.text[document.breaks[0] :] == "she is well"
    assert read(tmp_path, "talk.json", {"chunks": chunks}) == [document]


def test_whisperx_speakers_and_untimed_words(tmp_path):
    segments = [segment("In 1990", 0), segment("we left.", 2), segment("Why?", 5)]
    segments[0]["words"][1] = {"word": "1990"}
    for item, speaker in zip(segments, "AAB", strict=True):
        item["speaker"] = speaker
    (document,) = read(tmp_path, "talk.json", {"segments": segments})
    assert [document.text[t.start : t.end] for t in document.turns] == ["In 1990 we left.", "Why?"]
    assert len(document.times) == 4


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "edited", "segments": [segment("as said", 0)]}, "is not in its `text`"),
        ({"segments": [segment("fine", 0), 7]}, "should look like"),
    ],
)
def test_damaged_whisper_json_names_the_cause(tmp_path, row, cause):
    with pytest.raises(CorefineryError, match=cause):
        read(tmp_path, "talk.json", row)


def test_times_leave_the_digest_alone(tmp_path):
    (document,) = read(tmp_path, "a.ctm", "r A 0 1 hello\n")
    assert document.digest() == Document("other", "hello").digest()


def test_a_run_too_long_for_a_sentence_is_cut_at_its_longest_pause():
    pauses = [0.0] * 69
    pauses[9], pauses[39] = 0.6, 0.8
    assert utterance_starts(pauses) == [40]
    assert utterance_starts(pauses[:45]) == []
    assert utterance_starts([0.1] * 200) == []
    assert utterance_starts([]) == []
