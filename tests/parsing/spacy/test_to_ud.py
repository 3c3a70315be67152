"""The conversion, on trees built by hand in spaCy's scheme."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefinery.parsing.spacy.to_ud import convert_to_ud
from corefinery.parsing.ud.labels import universal_tags
from corefinery.parsing.ud.tree import Tree
from tests.parsing.checks import UNIVERSAL_RELATIONS, assert_trees

# Items are word/tag/head/label[/entity], with heads counted from 1. Arcs are relation(head,word).
CASES = {
    "prepositions": (
        "Owners/NNS/4/nsubj of/IN/1/prep boats/NNS/2/pobj met/VBD/0/ROOT in/IN/4/prep "
        "Oslo/NNP/5/pobj",
        "nmod(Owners,boats) case(boats,of) obl(met,Oslo) case(Oslo,in)",
    ),
    "clause under a preposition": (
        "left/VBD/0/ROOT after/IN/1/prep eating/VBG/2/pcomp",
        "advcl(left,eating) mark(eating,after)",
    ),
    "fixed preposition": (
        "left/VBD/0/ROOT because/IN/1/prep of/IN/2/pcomp rain/NN/2/pobj",
        "obl(left,rain) case(rain,because) fixed(because,of)",
    ),
    "stacked prepositions": (
        "came/VBD/0/ROOT from/IN/1/prep under/IN/2/prep it/PRP/3/pobj",
        "obl(came,it) case(it,from) case(it,under)",
    ),
    "nominal predicate": (
        "She/PRP/2/nsubj is/VBZ/0/ROOT a/DT/4/det judge/NN/2/attr in/IN/2/prep Rome/NNP/5/pobj",
        "root(,judge) nsubj(judge,She) cop(judge,is) obl(judge,Rome)",
    ),
    "prepositional predicate": (
        "He/PRP/2/nsubj was/VBD/0/ROOT in/IN/2/prep Rome/NNP/3/pobj",
        "root(,Rome) nsubj(Rome,He) cop(Rome,was) case(Rome,in)",
    ),
    "clausal predicate": (
        "Rumour/NN/2/nsubj is/VBZ/0/ROOT he/PRP/4/nsubj was/VBD/2/ccomp ill/JJ/4/acomp",
        "root(,ill) nsubj:outer(ill,Rumour) nsubj(ill,he) cop(ill,is) cop(ill,was)",
    ),
    "existential": (
        "There/EX/2/expl are/VBP/0/ROOT mice/NNS/2/attr",
        "root(,are) expl(are,There) nsubj(are,mice)",
    ),
    "extraposition": (
        "It/PRP/2/nsubj is/VBZ/0/ROOT clear/JJ/2/acomp she/PRP/5/nsubj won/VBD/2/ccomp",
        "expl(clear,It) csubj(clear,won)",
    ),
    "passive": (
        "His/PRP$/2/poss car/NN/4/nsubjpass was/VBD/4/auxpass hit/VBN/0/ROOT by/IN/4/agent "
        "hail/NN/5/pobj",
        "nmod:poss(car,His) nsubj:pass(hit,car) aux:pass(hit,was) obl:agent(hit,hail)",
    ),
    "coordination": (
        "tea/NN/0/ROOT ,/,/1/punct milk/NN/1/conj and/CC/3/cc jam/NN/3/conj",
        "conj(tea,milk) conj(tea,jam) cc(jam,and) punct(milk,,)",
    ),
    "titled name": (
        "Finance/NNP/2/compound Minister/NNP/5/compound Ada/NNP/5/compound/B-PERSON "
        "K./NNP/5/compound/I-PERSON Moss/NNP/6/nsubj/I-PERSON spoke/VBD/0/ROOT",
        "nsubj(spoke,Ada) flat(Ada,K.) flat(Ada,Moss) nmod:desc(Ada,Minister) "
        "compound(Minister,Finance)",
    ),
    "company name": (
        "Acme/NNP/2/compound/B-ORG Corp/NNP/0/ROOT/I-ORG",
        "compound(Corp,Acme)",
    ),
    "apposition": (
        "Moss/NNP/6/nsubj/B-PERSON (/-LRB-/1/punct a/DT/4/det judge/NN/1/appos )/-RRB-/1/punct "
        "spoke/VBD/0/ROOT",
        "appos(Moss,judge) punct(judge,() punct(judge,))",
    ),
    "address": (
        "Austin/NNP/0/ROOT/B-GPE ,/,/1/punct Texas/NNP/1/appos/B-GPE",
        "nmod:unmarked(Austin,Texas)",
    ),
    "money": (
        "paid/VBD/0/ROOT $/$/4/quantmod 5/CD/4/compound million/CD/1/dobj",
        "obj(paid,$) nummod($,million) compound(million,5)",
    ),
    "small clause": (
        "asked/VBD/0/ROOT her/PRP/4/nsubj to/TO/4/aux stay/VB/1/ccomp",
        "obj(asked,her) xcomp(asked,stay) mark(stay,to)",
    ),
    "reported speech": (
        "Sales/NNS/2/nsubj rose/VBD/5/ccomp ,/,/5/punct he/PRP/5/nsubj noted/VBD/0/ROOT",
        "root(,noted) ccomp(noted,rose)",
    ),
    "run-on": (
        "Sales/NNS/2/nsubj rose/VBD/5/ccomp ;/:/5/punct costs/NNS/5/nsubj fell/VBD/0/ROOT",
        "root(,rose) parataxis(rose,fell) punct(fell,;)",
    ),
}
WORDS = [
    "is/VBZ", "ran/VBD", "go/VB", "of/IN", "because/IN", "as/IN", "well/RB", "there/EX", "it/PRP",
    "Ada/NNP", "dog/NN", "$/$", "5/CD", ",/,", ";/:", "(/-LRB-", ")/-RRB-", "and/CC",
]  # fmt: skip
LABELS = [
    "acomp", "advmod", "agent", "appos", "attr", "aux", "cc", "ccomp", "compound", "conj", "dative",
    "dep", "dobj", "expl", "mark", "nmod", "npadvmod", "nsubj", "nummod", "pcomp", "pobj", "prep",
    "punct", "quantmod", "xcomp",
]  # fmt: skip


def converted(sentence):
    rows = [[*item.split("/"), "O"][:5] for item in sentence.split()]
    words, tags, heads, labels, entities = map(list, zip(*rows, strict=True))
    tree = Tree(words, tags, [int(head) - 1 for head in heads], labels, entities)
    convert_to_ud(tree)
    return words, tree


@pytest.mark.parametrize(("sentence", "expected"), CASES.values(), ids=CASES)
def test_construction(sentence, expected):
    words, tree = converted(sentence)
    arcs = {
        f"{label}({words[head] if head >= 0 else ''},{word})"
        for word, head, label in zip(words, tree.heads, tree.labels, strict=True)
    }
    assert set(expected.split()) <= arcs


def test_universal_tags_follow_the_converted_tree():
    _, tree = converted(
        "That/DT/2/nsubj was/VBD/0/ROOT nothing/NN/2/attr after/IN/2/prep having/VBG/4/pcomp"
    )
    assert universal_tags(tree) == ["PRON", "AUX", "PRON", "SCONJ", "VERB"]


@st.composite
def arbitrary_sentences(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 9)) + 1)))
    items = {}
    for token in order:
        head = draw(st.sampled_from(list(items))) if items else 0
        label = draw(st.sampled_from(LABELS)) if items else "ROOT"
        entity = draw(st.sampled_from(["O", "B-PERSON", "I-PERSON"]))
        items[token] = f"{draw(st.sampled_from(WORDS))}/{head}/{label}/{entity}"
    return " ".join(items[token] for token in sorted(items))


@settings(max_examples=200)
@given(arbitrary_sentences())
def test_any_tree_stays_a_tree(sentence):
    _, tree = converted(sentence)
    assert_trees(np.array(tree.heads), np.zeros(len(tree), dtype=int))
    assert {label.partition(":")[0] for label in tree.labels} <= UNIVERSAL_RELATIONS
