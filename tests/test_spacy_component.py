import pytest
import spacy
from spacy.tokens import Doc, DocBin

from corefinery import CorefineryError
from corefinery.parsing.spacy.models import find_spacy_model
from tests.broken_steps import POISON, break_step

STORY = "  Mary Lowell founded a bakery.\n\nShe sold  her house to pay for the ovens."
MARY = {"coref_clusters_1": ["Mary Lowell", "She", "her"]}


@pytest.fixture(scope="module")
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("corefinery")
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_a_full_pipeline_gets_span_groups_and_the_result():
    nlp = spacy.load(find_spacy_model(None).folder)
    nlp.add_pipe("corefinery")
    doc, empty, spaces = nlp.pipe([STORY, "", " \n "])
    assert groups(doc) == MARY
    assert doc.spans["coref_clusters_1"].attrs["name"] == "Mary Lowell"
    assert "Mary Lowell sold  Mary Lowell's house" in doc._.corefinery.rewrite()
    assert groups(empty) == groups(spaces) == {}


def test_a_blank_pipeline_is_parsed_for(blank):
    assert groups(blank(STORY)) == MARY


def test_mentions_widen_to_coarser_tokens(blank):
    doc = blank(Doc(blank.vocab, ["Tom", "Reed", "said", "that", "he's", "tired."]))
    assert groups(doc) == {"coref_clusters_1": ["Tom Reed", "he's"]}


def test_stale_groups_go_and_others_stay(blank):
    doc = blank.make_doc(STORY)
    doc.spans["coref_clusters_7"] = doc.spans["mine"] = [doc[1:2]]
    assert set(blank(doc).spans) == {"coref_clusters_1", "mine"}


def test_documents_and_pipelines_survive_saving(blank, tmp_path):
    blank.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(STORY)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [restored] = DocBin(store_user_data=True).from_bytes(stored).get_docs(blank.vocab)
    assert groups(restored) == MARY
    assert restored._.corefinery == doc._.corefinery


def test_a_failed_document_goes_to_the_error_handler(blank, monkeypatch):
    break_step(monkeypatch, "resolver", IndexError("out of range"))
    with pytest.raises(CorefineryError, match="IndexError: out of range"):
        blank(POISON)
    monkeypatch.setattr(blank, "default_error_handler", spacy.util.ignore_error)
    assert [groups(doc) for doc in blank.pipe([POISON, STORY])] == [MARY]


def test_another_language_is_refused():
    with pytest.raises(CorefineryError, match="resolves English"):
        spacy.blank("de").add_pipe("corefinery")
