"""Hand-built parses, so that tests of linguistics need no model."""

import numpy as np

from corefinery.core.parse import Parse

UPOS_BY_TAG_PREFIX = {
    "NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "WP": "PRON", "VB": "VERB", "MD": "AUX",
    "JJ": "ADJ", "RB": "ADV", "DT": "DET", "IN": "ADP", "CD": "NUM", "CC": "CCONJ",
    "POS": "PART", "TO": "PART",
}  # fmt: skip


def build_parse(*sentences, speakers=None):
    """Build a parse from sentences of `word/TAG/head/deprel[/entity[/lemma]]` items.

    Heads count from 1 within the sentence, and 0 is the root. The text is the words joined by
    spaces.
    """
    rows, offset = [], 0
    for number, sentence in enumerate(sentences):
        base = len(rows)
        for item in sentence.split():
            word, tag, head, deprel, *rest = item.split("/")
            upos = next((u for p, u in UPOS_BY_TAG_PREFIX.items() if tag.startswith(p)), "PUNCT")
            lemma = word if upos == "PROPN" else word.lower()
            rows.append({
                "word": word, "start": offset, "end": offset + len(word), "sentence": number,
                "lemma": rest[1] if len(rest) > 1 else lemma, "xpos": tag, "deprel": deprel,
                "upos": "AUX" if deprel.startswith(("aux", "cop")) else upos,
                "head": base + int(head) - 1 if int(head) else -1,
                "entity": rest[0] if rest else "O",
            })  # fmt: skip
            offset += len(word) + 1

    def columns(dtype, *names):
        return {name: np.array([row[name] for row in rows], dtype=dtype) for name in names}

    return Parse(
        text=" ".join(row["word"] for row in rows),
        lemma=[row["lemma"] for row in rows],
        speakers=speakers or [""] * len(sentences),
        **columns(np.int64, "start", "end", "sentence", "head"),
        **columns(np.str_, "upos", "xpos", "deprel", "entity"),
    )
