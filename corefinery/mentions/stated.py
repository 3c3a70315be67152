"""Finds the user's names in a text by their spelling, and mends the parse where it missed them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.facts import Fact, Facts, Form, spelling
from corefinery.knowledge.first_names import is_first_name
from corefinery.mentions.names import is_legal_form, is_title_word
from corefinery.mentions.words import PRONOUNS

_JOINERS = frozenset("-–.&'’/")
_CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "X")
_ARGUMENTS = (
    "nsubj",
    "obj",
    "iobj",
    "obl",
    "nmod",
    "appos",
    "conj",
    "compound",
    "vocative",
    "root",
)
_spelling = lru_cache(2**16)(spelling)


class Stated(NamedTuple):
    first: int
    after: int
    fact: Fact


def find_stated(parse: Parse, facts: Facts) -> Iterator[Stated]:
    """The longest match at each place, in text order. None overlap."""
    spellings = [_spelling(word) for word in parse.words]
    sentence_ends = parse.sentence_bounds[parse.sentence + 1].tolist()
    is_caseless = parse.text.islower() or parse.text.isupper()
    free = 0
    for first, opening in enumerate(spellings):
        if first < free or not opening or not facts.has_form_beginning(opening):
            continue
        spelled, matches = "", []
        for after in range(first + 1, sentence_ends[first] + 1):
            spelled += spellings[after - 1]
            if not facts.has_form_beginning(spelled):
                break
            if spellings[after - 1] and (form := facts.form(spelled)):
                matches.append((after, form))
        for after, form in reversed(matches):
            if _is_written_as(parse, first, after, form, is_caseless):
                free = after + (after < sentence_ends[first] and _is_suffix(parse, after))
                if is_caseless or not (
                    _is_part_of_a_name(parse, first, free) or _is_title(parse, first, free, form)
                ):
                    yield Stated(first, free, form.fact)
                break


def _is_suffix(parse: Parse, token: int) -> bool:
    return is_legal_form(parse.words[token])


def _is_written_as(parse: Parse, first: int, after: int, form: Form, is_caseless: bool) -> bool:
    """Whether the words are the name, and not `target` for `Target`, or `us` for `US`."""
    words, text = parse.words[first:after], parse.span_text(first, after)
    if any(not _spelling(w) and w not in _JOINERS and w not in form.text for w in words):
        return False
    if form.text.lower().startswith("the ") and form.text[4:].islower():
        return first > 0 and parse.lowered[first - 1] == "the"
    if text == form.text.removeprefix("the ") and text.islower():
        return True
    is_function_word = len(words) == 1 and (
        text.lower() in PRONOUNS or parse.upos[first] not in _CONTENT_TAGS
    )
    if is_caseless:
        return not is_function_word
    if text.islower():
        is_common = len(words) == 1 and (wordnet.look_up(text).senses or is_function_word)
        is_joined_up = len(words) > len(form.text.split()) and all(map(str.isalpha, words))
        return not is_common and not is_joined_up and not form.text.isupper()
    if is_function_word and not text.isupper() and _opens_sentence(parse, first):
        # `Will you come?` has no name in it, but `Will said so` has.
        is_followed_by_verb = after < len(parse) and parse.xpos[after] in (
            "VBD",
            "VBZ",
            "MD",
            "POS",
        )
        return is_followed_by_verb and text.lower() not in PRONOUNS and not form.text.isupper()
    return True


def _opens_sentence(parse: Parse, token: int) -> bool:
    start = parse.sentence_bounds[parse.sentence[token]]
    return token == start or parse.words[token - 1] in '"“:('


def _is_part_of_a_name(parse: Parse, first: int, after: int) -> bool:
    """As `Ford` is in `Harrison Ford` and `Ford Foundation`, but not in `President Ford`."""
    if first and parse.entity[first].startswith("I-"):
        word = parse.lowered[first - 1]
        is_title = is_title_word(word) and not is_first_name(word)
        is_of = word == "of" and parse.entity[first - 1].startswith("I-")
        if is_of or (_is_proper(parse, first - 1) and not is_title and word != "the"):
            return True
    goes_on = after < len(parse) and parse.entity[after].startswith("I-")
    is_office = goes_on and (parse.words[after].isupper() or is_title_word(parse.lowered[after]))
    is_person = goes_on and parse.entity_type[after] == "PERSON"
    return goes_on and _is_proper(parse, after) and (is_person or not is_office)


def _is_title(parse: Parse, first: int, after: int, form: Form) -> bool:
    """As `the General` is in `General Lee` and `Attorney General`."""
    word = parse.lowered[first]
    if form.text.lower() != f"the {word}" or not is_title_word(word):
        return False
    precedes_person = after < len(parse) and parse.entity_type[after] == "PERSON"
    return precedes_person or (first > 0 and _is_proper(parse, first - 1))


def _is_proper(parse: Parse, token: int) -> bool:
    return bool(parse.upos[token] == "PROPN") and parse.words[token][0].isupper()


def mend_trees(parse: Parse, stated: Sequence[Stated]) -> Parse:
    """Make each name one phrase of proper nouns, under its highest token."""
    if not stated:
        return parse
    moved_to = np.append(np.arange(len(parse)), -1)
    upos, xpos, deprel = (c.astype(object) for c in (parse.upos, parse.xpos, parse.deprel))
    lemma, inner = list(parse.lemma), []
    for first, after, _ in stated:
        top = first + int(parse.depth[first:after].argmin())
        if _is_sound(parse, first, after, top):
            continue
        moved_to[first:after] = top
        if deprel[top].partition(":")[0] not in _ARGUMENTS:
            deprel[top] = "nsubj" if _opens_sentence(parse, first) else "obl"
        for token in range(first, after):
            upos[token], xpos[token], lemma[token] = "PROPN", "NNP", parse.words[token]
            if token != top:
                deprel[token] = "compound" if token < top else "flat"
                inner.append(token)
    head = moved_to[parse.head]
    head[inner] = moved_to[inner]
    upos, xpos, deprel = (column.astype(np.str_) for column in (upos, xpos, deprel))
    return replace(parse, upos=upos, xpos=xpos, deprel=deprel, head=head, lemma=lemma)


def _is_sound(parse: Parse, first: int, after: int, top: int) -> bool:
    governors = parse.head[first:after]
    is_one_phrase = np.count_nonzero((governors < first) | (governors >= after)) == 1
    is_list = "conj" in parse.deprel[first:top] or "conj" in parse.deprel[top + 1 : after]
    is_tagged = parse.upos[top] == parse.upos[after - 1] == "PROPN"
    return bool(is_one_phrase and is_tagged and not is_list)
