"""SubRip and WebVTT."""

import json
import random

import pytest

from corefinery.core.errors import CorefineryError
from corefinery.formats.inputs import Omissions
from corefinery.formats.reading import read_source

SRT = """1
00:00:01,000 --> 00:00:02,500
ANN: <i>I met Tom,</i>
my neighbour,

2
00:00:02,500 --> 00:00:04,000 X1:10 X2:90
{\\an8}at AT&T. [door slams]

3
01:00:05,000 --> 01:00:06,250
- BO: When?
- In
1999
"""
VTT = """WEBVTT - a talk
Kind: captions

STYLE
::cue { color: red }

NOTE She never
said this.

opening
00:01.000 --> 00:02.500 align:start
<v.loud Ann Bell>I met Tom,
my <c.x>neighbour</c>,</v>

NOTE nor this

00:02.500 --> 00:04.000
<v Ann Bell>at AT&amp;T.</v> <v Bo>When?
"""
ROLLING = """WEBVTT

00:00:00.000 --> 00:00:02.000 align:start position:0%
\x20
we<00:00:00.500><c> met</c><00:00:01.000><c> tom</c>

00:00:02.000 --> 00:00:02.010
we met tom
\x20

00:00:02.010 --> 00:00:04.000
we met tom
he<00:00:02.500><c> was</c><00:00:03.000><c> late</c>
"""


def read(tmp_path, content, name="talk.srt"):
    (tmp_path / name).write_bytes(content.encode())
    [record] = read_source(str(tmp_path / name))
    return record


def said(record):
    return [(who, record.document.text[a:b]) for a, b, who in record.document.turns]


def timed(record):
    text = record.document.text
    return [(text[c["start"] : c["end"]], c["begins"], c["ends"]) for c in record.metadata["cues"]]


def srt(*cues):
    return "".join(f"{n}\n0:00:{n:02},0 --> 0:00:{n:02},5\n{c}\n\n" for n, c in enumerate(cues))


@pytest.mark.parametrize(
    "content",
    [
        SRT,
        "\ufeff" + SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("my neighbour", "\nmy neighbour").replace(",000", ".000"),
    ],
)
@pytest.mark.parametrize("name", ["talk.srt", "talk.txt"])
def test_srt_gives_running_text_with_speakers_and_times(content, name, tmp_path):
    record = read(tmp_path, content, name)
    assert record.document.id == "talk"
    assert said(record) == [("ANN", "I met Tom, my neighbour, at AT&T."), ("BO", "When?")]
    assert timed(record) == [
        ("I met Tom, my neighbour,", 1, 2.5),
        ("at AT&T.", 2.5, 4),
        ("When?\n\nIn 1999", 3605, 3606.25),
    ]
    assert record.document.breaks == (33, 35, 42)


def test_webvtt_gives_voices_and_no_comments(tmp_path):
    record = read(tmp_path, VTT, "talk.vtt")
    assert said(record) == [("Ann Bell", "I met Tom, my neighbour, at AT&T."), ("Bo", "When?")]
    assert timed(record) == [("I met Tom, my neighbour,", 1, 2.5), ("at AT&T.\n\nWhen?", 2.5, 4)]


def test_rolling_captions_give_each_line_once(tmp_path):
    (tmp_path / "a.vtt").write_text(ROLLING)
    [record] = read_source(str(tmp_path), omissions=(omissions := Omissions()))
    assert timed(record) == [("we met tom", 0, 2), ("he was late", 2.01, 4)]
    assert omissions.skipped == {"repeated lines of rolling captions": 2}
    assert read(tmp_path, srt("No.", "No.")).document.text == "No. No."


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["Ann Bell: Hi.", "Bo Li: Hello."], [("Ann Bell", "Hi."), ("Bo Li", "Hello.")]),
        (["[SPEAKER_00]: Hi,", "all."], [("SPEAKER_00", "Hi, all.")]),
        ([">> ANN: HI.", ">> HELLO.", "YES."], [("ANN", "HI.")]),
        (["Ann: Hi.", "So.", "Yes.", "No.", "Ann: Bye."], [("Ann", "Hi. So. Yes. No. Bye.")]),
        (["Remember: it is at 10:30.", "She said: no."], []),
    ],
)
def test_a_label_is_a_speaker_only_where_that_is_likely(cues, expected, tmp_path):
    assert said(read(tmp_path, srt(*cues))) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SRT.replace("00:00:04,000", "soon"), r"talk.srt:7: .* should be times such as"),
        (SRT.replace(" --> 01", " -> 01"), r"talk.srt:11: .* should be times such as"),
        ("Just words.\n", "has no cue"),
    ],
)
def test_damage_is_named(content, message, tmp_path):
    with pytest.raises(CorefineryError, match=message):
        read(tmp_path, content)


def test_every_word_is_read_once_within_its_cue(tmp_path):
    generator = random.Random(0)
    words = ["Zoë", "12", "left.", "a < b", "😀", "NOTE", "-5", "3:15", "x --> y", "it's"]
    for _ in range(50):
        cues = [generator.choices(words, k=generator.randint(1, 4)) for _ in range(8)]
        content = srt(*(generator.choice([" ", "\n"]).join(cue) for cue in cues))
        record = read(tmp_path, content.replace("\n", generator.choice(["\n", "\r\n", "\r"])))
        assert timed(record) == [(" ".join(cue), n, n + 0.5) for n, cue in enumerate(cues)]


def test_a_recording_is_read_from_its_richest_file(tmp_path):
    files = {"srt": SRT, "vtt": VTT, "txt": "Hi.", "tsv": "start\tend\ttext\n0\t1\tHi.\n"}
    for suffix, content in files.items():
        (tmp_path / f"talk.{suffix}").write_text(content)
    [record] = read_source(str(tmp_path))
    assert record.place.endswith(".vtt")
    segments = [{"text": "Hi.", "start": 0, "end": 1}]
    (tmp_path / "talk.json").write_text(json.dumps({"segments": segments}))
    [record] = read_source(str(tmp_path))
    assert record.document.text == "Hi."
