"""Tiny Stanza models, trained by Stanza's own trainers on generated sentences.

They parse badly outside their templates, so tests assert structure with them and nothing else.
"""

import json
import random

NAMES = ["Ada", "Boris", "Chen", "Dara", "Emil", "Farah", "Gus", "Hana"]
NOUNS = ["pilot", "baker", "judge", "nurse", "singer", "farmer"]
VERBS = ["thanked", "called", "visited", "helped"]
UPOS = {
    "NNP": "PROPN", "NN": "NOUN", "VBD": "VERB", "DT": "DET", "PRP": "PRON", "POS": "PART",
    ",": "PUNCT", ".": "PUNCT",
}  # fmt: skip
# Items are word/tag/head/relation. No space stands before a word that begins with "+".
TEMPLATES = [
    "{name}/NNP/2/nsubj {verb}/VBD/0/root the/DT/4/det {noun}/NN/2/obj +././2/punct",
    "She/PRP/2/nsubj {verb}/VBD/0/root {name}/NNP/2/obj +././2/punct",
    "{name}/NNP/3/nmod:poss +'s/POS/1/case {noun}/NN/4/nsubj {verb}/VBD/0/root him/PRP/4/obj "
    "+././4/punct",
    "{name}/NNP/6/nsubj +,/,/4/punct a/DT/4/det {noun}/NN/1/appos +,/,/1/punct "
    "{verb}/VBD/0/root her/PRP/6/obj +././6/punct",
]
SMALL_NETWORK = (
    "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --dropout 0 --word_dropout 0"
)


def train_tiny_models(folder, scratch):
    """Fill `folder` with one model a processor, as `en/PROCESSOR/tiny.pt`."""
    from stanza.models import lemmatizer, mwt_expander, ner_tagger, parser, tagger, tokenizer

    _write_corpus(scratch)
    conllu, names = scratch / "corpus.conllu", scratch / "names.json"
    text, labels = scratch / "corpus.txt", scratch / "corpus.labels"
    treebank = ["--train_file", conllu, "--eval_file", conllu]
    steps = "--max_steps 40 --eval_interval 40 --batch_size 100"

    def train(trainer, processor, options, *paths):
        target = folder / "en" / processor
        target.mkdir(parents=True)
        saving = ["--save_dir", target, "--save_name", "tiny.pt", "--shorthand", "en_tiny"]
        trainer.main([str(argument) for argument in [*options.split(), *paths, *saving]])

    train(
        tokenizer, "tokenize",
        "--lang en --steps 80 --eval_steps 80 --hidden_dim 16 --batch_size 8 --lr0 0.02 "
        "--dropout 0 --unit_dropout 0 --tok_noise 0 --max_seqlen 100",
        "--txt_file", text, "--label_file", labels, "--dev_txt_file", text,
        "--dev_label_file", labels, "--dev_conll_gold", conllu,
        "--mwt_json_file", scratch / "mwt.json", "--conll_file", scratch / "tokenized.conllu",
    )  # fmt: skip
    train(
        mwt_expander, "mwt", "--lang en --dict_only", *treebank,
        "--gold_file", conllu, "--output_file", scratch / "expanded.conllu",
    )  # fmt: skip
    train(lemmatizer, "lemma", "--dict_only", *treebank)
    biaffine = f"--lang en {SMALL_NETWORK} {steps} --deep_biaff_hidden_dim 16 --lr 0.02"
    train(tagger, "pos", f"{biaffine} --composite_deep_biaff_hidden_dim 16", *treebank)
    train(parser, "depparse", f"{biaffine} --no_checkpoint", *treebank)
    train(
        ner_tagger, "ner", f"{SMALL_NETWORK} {steps} --optim adam --lr 0.02",
        "--train_file", names, "--eval_file", names,
    )  # fmt: skip


def _write_corpus(folder):
    choose = random.Random(0).choice
    sentences = []
    for template in TEMPLATES * 25:
        filled = template.format(name=choose(NAMES), noun=choose(NOUNS), verb=choose(VERBS))
        sentences.append([item.split("/") for item in filled.split()])
    texts, labels = zip(*map(_text_and_labels, sentences), strict=True)
    paragraphs = range(0, len(sentences), 5)
    (folder / "corpus.txt").write_text("\n\n".join(" ".join(texts[n : n + 5]) for n in paragraphs))
    (folder / "corpus.labels").write_text(
        "\n\n".join("0".join(labels[n : n + 5]) for n in paragraphs)
    )
    (folder / "corpus.conllu").write_text("".join(map(_conllu, sentences)))
    (folder / "mwt.json").write_text(json.dumps([[[f"{n}'s", [n, "'s"]], 1] for n in NAMES]))
    names = [
        [
            {"text": word.lstrip("+"), "ner": "B-PERSON" if word in NAMES else "O"}
            for word, *_ in rows
        ]
        for rows in sentences
    ]
    (folder / "names.json").write_text(json.dumps(names))


def _text_and_labels(rows):
    """The tokenizer's labels: 1 ends a token, 2 a sentence and 3 a multiword token."""
    text = labels = ""
    for word, *_ in rows:
        piece = word[1:] if word[0] == "+" else " " + word
        labels = labels[:-1] + "003" if piece == "'s" else labels + "1".zfill(len(piece))
        text += piece
    return text[1:], labels[1:-1] + "2"


def _conllu(rows):
    lines = []
    for number, (word, tag, head, relation) in enumerate(rows, start=1):
        form = word.lstrip("+")
        if relation == "nmod:poss":
            lines.append([f"{number}-{number + 1}", f"{form}'s", *"_" * 8])
        lines.append(
            [str(number), form, form.lower(), UPOS[tag], tag, "_", head, relation, "_", "_"]
        )
    return "".join("\t".join(line) + "\n" for line in lines) + "\n"
