import asyncio

import pytest
from langchain_core.documents import Document
from langchain_text_splitters import CharacterTextSplitter, RecursiveCharacterTextSplitter

import corefinery
from corefinery.langchain import CoreferenceSplitter
from tests.broken_steps import POISON, break_step

STORY = "Mary Lowell lives in Boston.\n\nShe sold her house in May."


@pytest.fixture(scope="module")
def resolver():
    return corefinery.load("ranker")


def by_size(size, overlap=0):
    return RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=overlap)


def test_chunks_stand_alone_and_keep_their_metadata(resolver):
    transformer = CoreferenceSplitter(by_size(30), resolver, threshold=0)
    documents = [Document(STORY, id="a", metadata={"tags": ["x"]}), Document("")]
    first, second = chunks = transformer.split_documents(documents)
    assert (first.id, first.page_content) == ("a#0", "Mary Lowell lives in Boston.")
    assert second.page_content == "Mary Lowell sold her house in May."
    assert second.metadata == {"tags": ["x"], "start_index": 30, "end_index": len(STORY)}
    assert second.metadata["tags"] is not documents[0].metadata["tags"]
    assert asyncio.run(transformer.atransform_documents(documents)) == chunks


@pytest.mark.parametrize(
    "splitter", [by_size(30, 15), by_size(9), CharacterTextSplitter(chunk_size=70, chunk_overlap=0)]
)
def test_offsets_survive_overlap_repeats_and_rejoined_white_space(resolver, splitter):
    text = "Rain fell all day long.\n\n\n\nRain fell.\n\nRain fell.\n\n" * 2
    chunks = CoreferenceSplitter(splitter, resolver).transform_documents([Document(text)])
    spans = [(chunk.metadata["start_index"], chunk.metadata["end_index"]) for chunk in chunks]
    pieces = [piece.split() for piece in splitter.split_text(text)]
    assert [text[start:end].split() for start, end in spans] == pieces
    covered = {offset for span in spans for offset in range(*span)}
    assert all(offset in covered or character.isspace() for offset, character in enumerate(text))


def test_a_failed_document_is_cut_unchanged(resolver, monkeypatch):
    break_step(monkeypatch, "resolver", KeyError("x"))
    with pytest.warns(UserWarning, match="not resolved"):
        [chunk] = CoreferenceSplitter(by_size(999), resolver).split_documents([Document(POISON)])
    assert chunk.page_content == POISON


def test_a_splitter_that_changes_the_text_is_named(resolver):
    class Shouting(CharacterTextSplitter):
        def split_text(self, text):
            return [text.upper()]

    with pytest.raises(corefinery.CorefineryError, match="splitter changed the text"):
        CoreferenceSplitter(Shouting(), resolver).split_documents([Document(STORY)])
