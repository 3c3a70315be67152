from corefinery.core.document import Document
from corefinery.training.bundled.teaching_text import choose_openings, word_runs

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
