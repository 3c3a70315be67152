"""The bundled parser, on invented transcripts."""

from corefinery.core.document import Document
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.transcripts.backend import MAX_UTTERANCE_WORDS

NEWS = "maria lopez a spokeswoman for the company said the plants didn't close"


def parse(*texts):
    documents = [Document(str(number), text) for number, text in enumerate(texts)]
    return list(load_parser(ParserSettings()).parse(documents))


def test_a_transcript_is_tagged_and_parsed_in_either_case():
    lower, upper = parse(NEWS, NEWS.upper())
    assert lower.words[-3:] == ["did", "n't", "close"]
    assert lower.entity.tolist()[:3] == ["B-PERSON", "I-PERSON", "O"]
    assert lower.lemma[9:12] == ["plant", "do", "not"]
    assert lower.words[lower.head.tolist().index(-1)] == "said"
    assert (upper.lemma, upper.head.tolist()) == (lower.lemma, lower.head.tolist())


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
