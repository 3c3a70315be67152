"""The bundled models, on invented transcripts."""

import json

import pytest

from corefinery.appositions.detect import find_appositions
from corefinery.core.document import Document
from corefinery.induction.counting import count_name_types
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.transcripts.backend import MAX_UTTERANCE_WORDS

NEWS = "maria lopez a spokeswoman for the company said the plants didn't close"


def parse(*texts):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    return list(load_parser(ParserSettings()).parse(documents))


def phrases(parsed):
    return [
        (
            parsed.span_text(found.head_first, found.head_after),
            parsed.span_text(found.attribute_first, found.attribute_after),
        )
        for found in find_appositions(parsed)
    ]


def test_a_transcript_is_tagged_and_parsed_in_either_case():
    lower, upper = parse(NEWS, NEWS.upper())
    assert lower.words[-3:] == ["did", "n't", "close"]
    assert lower.entity.tolist()[:3] == ["B-PERSON", "I-PERSON", "O"]
    assert lower.lemma[9:12] == ["plant", "do", "not"]
    assert lower.words[lower.head.tolist().index(-1)] == "said"
    assert (upper.lemma, upper.head.tolist()) == (lower.lemma, lower.head.tolist())


def test_its_appositions_are_found_and_teach_the_lexicon():
    (parsed,) = parse(f"good evening\n{NEWS}")
    assert phrases(parsed) == [("maria lopez", "a spokeswoman for the company")]
    (row,) = count_name_types([(parsed, find_appositions(parsed))]).to_pylist()
    assert (row["noun"], row["name_type"]) == ("spokeswoman", "PERSON")


def test_a_list_is_no_apposition():
    assert phrases(*parse("we bought apples pears and some plums at the market")) == []


def test_transcripts_and_written_text_keep_their_places_in_a_batch():
    texts = ["Ann left, as she said.", NEWS, "", "It rained."]
    parses = parse(*texts)
    assert [one.text for one in parses] == texts
    assert [len(one) for one in parses] == [7, 13, 0, 3]


def test_a_long_run_without_a_pause_is_cut_and_keeps_every_word():
    (parsed,) = parse(" ".join(["and then we went home"] * 50) + "\n-- --\n")
    lengths = parsed.sentence_bounds[1:] - parsed.sentence_bounds[:-1]
    assert lengths.sum() == 250
    assert lengths.max() <= MAX_UTTERANCE_WORDS


@pytest.mark.parametrize("pause", [0.1, 2])
def test_the_command_reads_ctm_and_a_long_pause_parts_the_phrases(tmp_path, pause):
    from typer.testing import CliRunner

    from corefinery.cli.app import app

    path = tmp_path / "news.ctm"
    path.write_text(
        "".join(
            f"news A {number * 0.3 + pause * (number > 1):.2f} 0.3 {word}\n"
            for number, word in enumerate(NEWS.upper().split())
        )
    )
    output = tmp_path / "found.jsonl"
    assert (
        CliRunner().invoke(app, ["appositions", str(path), "--output", str(output)]).exit_code == 0
    )
    heads = [found["head"]["text"] for found in json.loads(output.read_text())["appositions"]]
    assert heads == (["MARIA LOPEZ"] if pause < 1 else [])
