"""A generated treebank whose appositions can be learned in seconds."""

import random

NAMES = ("Anna", "Boris", "Carla", "David", "Elena", "Frank")
NOUNS = ("baker", "pilot", "nurse", "judge", "farmer")
VERBS = ("met", "called", "thanked")
DOCUMENTS = {"train": 8, "dev": 2, "test": 2}
SENTENCES = 30


def write_treebank(folder):
    """Write CoNLL-U files with trees beside them, and return each document's sentences."""
    chance, texts = random.Random(0), {}
    for split, count in DOCUMENTS.items():
        (folder / split).mkdir(parents=True)
        for document in (f"{split}{number}" for number in range(count)):
            sentences = [_sentence(chance, number) for number in range(SENTENCES)]
            header = f"# newdoc id = {document}\n# global.Entity = eid-etype-link\n"
            blocks = "".join(_block(rows) for rows, _ in sentences)
            (folder / split / f"{document}.conllu").write_text(header + blocks)
            (folder / split / f"{document}.ptb").write_text("\n".join(t for _, t in sentences))
            texts[document] = [[r[0] for r in rows if r[1] != "PUNCT"] for rows, _ in sentences]
    return texts


def _sentence(chance, number):
    """Of every three sentences, two have an apposition, in either order."""
    name, noun, verb = chance.choice(NAMES), chance.choice(NOUNS), chance.choice(VERBS)
    link, entity = ("sgl", "appos"), f"e{number}"

    def named(head, relation, link):
        rows = [(name, "PROPN", "NNP", head, relation, f"({entity}-person-{link})")]
        return rows, f"(NP (NNP {name}))"

    def described(at, head, relation, link):
        rows = [
            ("the", "DET", "DT", at + 1, "det", f"({entity}-person-{link}"),
            (noun, "NOUN", "NN", head, relation, f"{entity})"),
        ]
        return rows, f"(NP (DT the) (NN {noun}))"

    if number % 3 == 0:
        rows, tree = named(2, "obj", link[0])
    else:
        is_name_first = number % 3 == 1
        left = named(2, "obj", link[0]) if is_name_first else described(3, 2, "obj", link[0])
        right = described(5, 3, "appos", link[1]) if is_name_first else named(4, "appos", link[1])
        rows = [*left[0], (",", "PUNCT", ",", 2, "punct", ""), *right[0]]
        tree = f"(NP {left[1]} (, ,) {right[1]})"
    rows = [("We", "PRON", "PRP", 2, "nsubj", ""), (verb, "VERB", "VBD", 0, "root", ""), *rows]
    rows.append((".", "PUNCT", ".", 2, "punct", ""))
    return rows, f"(ROOT (S (NP-SBJ (PRP We)) (VP (VBD {verb}) {tree}) (. .)))"


def _block(rows):
    lines = [
        f"{n}\t{word}\t{word}\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t"
        + (f"Entity={entity}" if entity else "_")
        for n, (word, upos, xpos, head, relation, entity) in enumerate(rows, start=1)
    ]
    return "\n".join(lines) + "\n\n"


def write_ctm(path, texts):
    """A recogniser's output that gets the first word of every sentence wrong."""
    lines = []
    for document, sentences in texts.items():
        for number, words in enumerate(sentences):
            for place, word in enumerate(["he", *words[1:]]):
                lines.append(f"{document} A {number * 10 + place * 0.3:.2f} 0.25 {word.upper()}\n")
    path.write_text("".join(lines))
    return str(path)
