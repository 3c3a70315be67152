"""spaCy's relations and Penn tags in the terms of Universal Dependencies."""

from corefinery.parsing.ud.tree import Tree

BE = frozenset({
    "be", "am", "is", "are", "was", "were", "been", "being",
    "'s", "'re", "'m", "ai", "s", "m", "re",
})  # fmt: skip
NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS"})
NAME_TAGS = frozenset({"NNP", "NNPS"})
NOMINAL_TAGS = NOUN_TAGS | {"PRP", "WP", "CD", "DT", "WDT", "$", "ADD", "FW"}
PUNCTUATION_TAGS = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})

TELLING = frozenset({"tell", "tells", "told", "telling"})
RELATIONS = {
    "ROOT": "root", "acomp": "xcomp", "agent": "obl:agent", "attr": "xcomp", "auxpass": "aux:pass",
    "csubjpass": "csubj:pass", "dative": "iobj", "dobj": "obj", "intj": "discourse", "meta": "dep",
    "neg": "advmod", "nmod": "compound", "npadvmod": "obl:unmarked", "nsubjpass": "nsubj:pass",
    "oprd": "xcomp", "pcomp": "obl", "pobj": "obl", "poss": "nmod:poss", "preconj": "cc:preconj",
    "predet": "det:predet", "prep": "obl", "prt": "compound:prt", "quantmod": "advmod",
    "relcl": "acl:relcl", "": "dep",
}  # fmt: skip
_UNIVERSAL_TAGS = {
    tag: universal
    for universal, tags in {
        "ADJ": "JJ JJR JJS AFX", "ADP": "IN RP", "ADV": "RB RBR RBS WRB", "AUX": "MD",
        "CCONJ": "CC", "DET": "DT PDT WDT", "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD",
        "PART": "POS TO", "PRON": "PRP PRP$ WP WP$ EX", "PROPN": "NNP NNPS", "SYM": "$ # SYM",
        "PUNCT": " ".join(PUNCTUATION_TAGS), "VERB": "VB VBD VBG VBN VBP VBZ",
    }.items()
    for tag in tags.split()
}  # fmt: skip
_UNIVERSAL_TAGS_BY_RELATION = {
    ("VERB", "aux"): "AUX", ("VERB", "aux:pass"): "AUX", ("VERB", "cop"): "AUX",
    ("ADP", "mark"): "SCONJ",
}  # fmt: skip
_UNIVERSAL_TAGS_BY_WORD = {
    ("not", "RB"): "PART", ("n't", "RB"): "PART", ("%", "NN"): "SYM", ("nothing", "NN"): "PRON",
    ("nobody", "NN"): "PRON",
    **{
        (quantifier + noun, "NN"): "PRON"
        for quantifier in ("some", "any", "every")
        for noun in ("one", "body", "thing")
    },
}  # fmt: skip


def relabel(tree: Tree) -> None:
    """Give every token a UD relation. Copulas must still be heads: their modifiers are verbal."""
    tree.labels = [_relation(tree, token, label) for token, label in enumerate(tree.labels)]


def universal_tags(tree: Tree) -> list[str]:
    """The universal part of speech of each token of a converted tree."""
    return list(map(_universal_tag, tree.lowered, tree.tags, tree.labels))


def _universal_tag(word: str, tag: str, relation: str) -> str:
    if relation == "punct" and not word.isalnum():
        return "PUNCT"
    universal = _UNIVERSAL_TAGS_BY_WORD.get((word, tag)) or _UNIVERSAL_TAGS.get(tag, "X")
    if universal == "DET" and not relation.startswith(("det", "cc")):
        return "PRON"
    return _UNIVERSAL_TAGS_BY_RELATION.get((universal, relation), universal)


def _relation(tree: Tree, token: int, label: str) -> str:
    tag, head = tree.tags[token], tree.heads[token]
    if head < 0:
        return "root"
    if tag in PUNCTUATION_TAGS or tree.lowered[token] in ("[", "]"):
        return "punct" if label != "case" and label != "cc" else label
    is_adnominal = tree.tags[head] in NOMINAL_TAGS
    match label:
        case "prep" | "pobj" | "pcomp" if tree.dependents(token, {"mark"}) or tag[0] == "V":
            return "acl" if is_adnominal else "advcl"
        case "prep" | "pobj" | "pcomp" | "advmod" if tree.dependents(token, {"case"}):
            return "nmod" if is_adnominal else "obl"
        case "prep" | "pcomp" if tag not in NOMINAL_TAGS:
            return "advmod" if tag.startswith("RB") else "nmod" if is_adnominal else "obl"
        case "dative" if tree.dependents(token, {"case"}):
            return "obl"
        case "npadvmod" if tree.tags[token + 1 : token + 2] == ["HYPH"] and head == token + 2:
            return "compound"
        case "npadvmod" if is_adnominal:
            return "nmod:unmarked"
        case "aux" if tag == "TO":
            return "mark"
        case "attr" if tree.dependents(head, {"expl"}):
            return "nsubj"
        case "quantmod" if tag == "$":
            return "dep"
        case "compound" | "nmod" if tag.startswith("JJ"):
            return "amod"
        case "nmod" if tag == "CD":
            return "nummod"
        case "ccomp" | "xcomp" | "advcl" if is_adnominal:
            return "acl"
        case "appos" if _is_not_apposition(tree, token, head):
            return "nmod:unmarked"
        case "nummod" if token == head + 1 and tree.tags[head] in NAME_TAGS:
            return "flat"
        case "nummod" if token > head and tree.tags[head] != "$":
            return "nmod:unmarked"
        case "nummod" if (
            tree.entities[token].endswith("DATE")
            and len(tree.lowered[token]) == 4
            and tree.lowered[token].isdigit()
        ):
            return "compound"
        case "dobj" if tree.lowered[head] in TELLING and len(tree.dependents(head, {"dobj"})) == 1:
            return "iobj"
        case "nsubj" if tree.lowered[token] == "it" and _is_extraposed(tree, head):
            return "expl"
        case "ccomp" | "xcomp" if _is_extraposed(tree, head):
            return "csubj"
    return RELATIONS.get(label, label)


def _is_not_apposition(tree: Tree, token: int, head: int) -> bool:
    """spaCy also calls "Smith himself", "Smith (2016)" and "Austin, Texas" appositions."""
    if tree.tags[token] == "PRP":
        return tree.lowered[token].endswith(("self", "selves"))
    if tree.tags[token] == "CD":
        return tree.tags[head] in NAME_TAGS and not tree.dependents(token, {"prep"})
    is_bare = not tree.dependents(token, {"det", "poss"})
    return is_bare and tree.entities[token][2:] == tree.entities[head][2:] == "GPE"


def _is_extraposed(tree: Tree, verb: int) -> bool:
    """Whether the real subject follows the verb, as in "it is clear that she left"."""
    subjects = [tree.lowered[subject] for subject in tree.dependents(verb, {"nsubj"})]
    clauses = [clause for clause in tree.dependents(verb, {"ccomp", "xcomp"}) if clause > verb]
    return subjects == ["it"] and bool(clauses and tree.dependents(verb, {"acomp", "attr"}))
