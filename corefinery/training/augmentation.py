"""Altered copies of a labelled text: other names, genders or letter case, token for token.

A student that meets them learns not to depend on a name being known, on a gender's usual roles, or
on capitals.
"""

from collections.abc import Callable
from itertools import pairwise
from random import Random

import numpy as np

from corefinery.core.arrays import Bools, Ints
from corefinery.core.document import Document, Span, Turn
from corefinery.core.errors import Failure
from corefinery.core.parse import Parse
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import Gender
from corefinery.knowledge.companies import COMPANY_SUFFIXES
from corefinery.knowledge.first_names import first_name_gender, first_names
from corefinery.mentions.words import TITLE_GENDERS
from corefinery.parsing.parser import Parser

_GENDER_PAIRS = (
    "he she, himself herself, mr ms, mr. ms., man woman, men women, boy girl, boys girls, "
    "father mother, son daughter, sons daughters, brother sister, brothers sisters, husband wife, "
    "uncle aunt, nephew niece, king queen, prince princess, duke duchess, lord lady, sir dame, "
    "grandfather grandmother, grandson granddaughter, boyfriend girlfriend, dad mom, "
    "actor actress, spokesman spokeswoman, chairman chairwoman, congressman congresswoman, "
    "businessman businesswoman, widower widow, emperor empress, male female, "
    "husbands wives, fathers mothers, gentleman lady, gentlemen ladies, waiter waitress"
)
_OTHER_GENDER = {
    "him": "her",
    "his": "her",
    "hers": "his",
    "mrs": "mr",
    "mrs.": "mr.",
    "miss": "mr.",
} | {
    word: other
    for pair in map(str.split, _GENDER_PAIRS.split(", "))
    for word, other in (pair, pair[::-1])
}
_OPPOSITE: dict[Gender, Gender] = {"male": "female", "female": "male"}
_THEY = {
    "he": "they",
    "she": "they",
    "him": "them",
    "himself": "themselves",
    "herself": "themselves",
}
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do"}

Alteration = Callable[[Parse, Ints, Random], list[str]]
"""From a parse and the entity of each token that heads a mention, to each token's new word."""


def swap_genders(parse: Parse, entity: Ints, random: Random) -> list[str]:
    """Nothing changes if a `he` or `she` would contradict a name or noun that cannot."""
    words = _renamed(parse, _new_personal_names(parse, _OPPOSITE.__getitem__, random))
    for token, (word, tag) in enumerate(zip(parse.lowered, parse.xpos.tolist(), strict=True)):
        other = _OTHER_GENDER.get(word) if not tag.startswith("V") else None
        if word == "her":
            other = "his" if tag == "PRP$" else "him"
        if other and words[token] == parse.words[token] and parse.entity_type[token] != "ORG":
            words[token] = _cased_like(words[token], other)
    heads = np.flatnonzero(np.isin(entity, entity[_is_he_or_she(parse, entity)])).tolist()
    kept = (head for head in heads if words[head] == parse.words[head])
    is_contradicted = any(parse.upos[head] == "PROPN" or _is_gendered(parse, head) for head in kept)
    return parse.words if is_contradicted else words


def swap_names(parse: Parse, _: Ints, random: Random) -> list[str]:
    """People keep their gender or get a name that hides it. Firms keep their common nouns."""
    names = {
        word: _invented_name(random)
        for word in _name_words(parse, parse.entity_type == "ORG")
        if not any(wordnet.look_up(form.lower()).senses for form in (word, word[:-1]))
    }
    names |= _new_personal_names(parse, lambda gender: random.choice((gender, None)), random)
    return _renamed(parse, names)


def change_case(parse: Parse, _: Ints, random: Random) -> list[str]:
    """All in lower case, all in capitals, or a headline's worth in capitals."""
    change, count = random.choice(
        ((str.lower, len(parse)), (str.upper, len(parse)), (str.upper, parse.sentence_bounds[1]))
    )
    return [*map(change, parse.words[:count]), *parse.words[count:]]


def use_singular_they(parse: Parse, entity: Ints, random: Random) -> list[str]:
    """One person's `he` or `she` becomes `they`, and its verbs agree."""
    words = list(parse.words)
    is_pronoun = _is_he_or_she(parse, entity)
    gendered = {entity[h] for h in np.flatnonzero(entity >= 0).tolist() if _is_gendered(parse, h)}
    person = random.choice(sorted(set(entity[is_pronoun]) - gendered) or [-1])
    for token in np.flatnonzero(is_pronoun & (entity == person)).tolist():
        pronoun = _THEY.get(
            parse.lowered[token], "their" if parse.xpos[token] == "PRP$" else "them"
        )
        words[token] = _cased_like(words[token], pronoun)
        if pronoun == "they" and (verb := int(parse.head[token])) >= 0:
            helpers = (
                c for c in parse.children[verb] if parse.deprel[c].startswith(("aux", "cop"))
            )
            verb = min(helpers, default=verb)
            if parse.lowered[verb] in ("'s", "’s"):
                words[verb] = words[verb][0] + ("ve" if parse.lemma[verb] == "have" else "re")
            elif parse.xpos[verb] == "VBZ" or parse.lowered[verb] == "was":
                plural = _PLURAL_VERBS.get(parse.lowered[verb], parse.lemma[verb])
                words[verb] = _cased_like(words[verb], plural)
    return words


_SHARES: dict[Alteration | None, float] = {
    None: 0.55,
    swap_genders: 0.17,
    swap_names: 0.12,
    change_case: 0.1,
    use_singular_they: 0.06,
}


def vary(parse: Parse, entity: Ints, parser: Parser, random: Random) -> Parse:
    """The text as it is, or an altered copy, parsed again so that it has the parser's mistakes."""
    [alter] = random.choices(list(_SHARES), list(_SHARES.values()))
    # Speakers keep their names, by which the text may call them.
    if alter in (swap_genders, swap_names) and any(parse.speakers):
        return parse
    if alter is None or (words := alter(parse, entity, random)) == parse.words:
        return parse
    [altered] = parser.parse([_document_with(parse, words)])
    return parse if isinstance(altered, Failure) else altered


def _document_with(parse: Parse, words: list[str]) -> Document:
    """The same spacing, sentences and speakers around other words."""
    gaps = map(slice, [0, *parse.end.tolist()], parse.start.tolist())
    parts = [parse.text[gap] + word for gap, word in zip(gaps, words, strict=True)]
    ends = np.cumsum([len(part) for part in parts]).tolist()
    spans = [Span(end - len(word), end) for end, word in zip(ends, words, strict=True)]
    sentences = tuple(tuple(spans[a:b]) for a, b in pairwise(parse.sentence_bounds.tolist()))
    spoken = zip(sentences, parse.speakers, strict=True)
    turns = tuple(Turn(each[0].start, each[-1].end, speaker) for each, speaker in spoken if speaker)
    return Document("", "".join(parts), sentences, turns)


def _new_personal_names(
    parse: Parse, new_gender: Callable[[Gender], Gender | None], random: Random
) -> dict[str, str]:
    """Surnames are replaced too, since a well-known one tells a gender."""
    surnames, names = _name_words(parse, parse.entity == "I-PERSON"), {}
    for word in _name_words(parse, parse.entity_type == "PERSON"):
        gender = None if word in surnames else first_name_gender(word)
        gender = gender and new_gender(gender)
        names[word] = _first_name(gender, random) if gender else _invented_name(random)
    return names


def _name_words(parse: Parse, is_inside: Bools) -> list[str]:
    words = {parse.words[token] for token in np.flatnonzero(is_inside & (parse.upos == "PROPN"))}
    fixed = {*TITLE_GENDERS, *COMPANY_SUFFIXES}
    return sorted(w for w in words if w.isalpha() and w.istitle() and w.lower() not in fixed)


def _invented_name(random: Random) -> str:
    return _first_name("female", random)[:4] + _first_name("male", random)[-3:].lower()


def _renamed(parse: Parse, names: dict[str, str]) -> list[str]:
    is_name = ((parse.upos == "PROPN") & (parse.entity_type != "DATE")).tolist()
    return [names.get(w, w) if own else w for w, own in zip(parse.words, is_name, strict=True)]


def _is_he_or_she(parse: Parse, entity: Ints) -> Bools:
    return np.isin(parse.lowered, (*_THEY, "his", "her")) & (entity >= 0)


def _is_gendered(parse: Parse, head: int) -> bool:
    """Whether a noun, or a title with it, tells a gender."""
    titles = (parse.lowered[child].rstrip(".") for child in parse.children[head])
    noun = wordnet.look_up(parse.lemma[head].lower())
    is_noun = parse.upos[head] == "NOUN" and noun.gender is not None
    return is_noun or any(word in TITLE_GENDERS for word in (parse.lowered[head], *titles))


def _first_name(gender: Gender, random: Random) -> str:
    while not (name := random.choice(first_names(gender))).isalpha():
        pass
    return name.capitalize()


def _cased_like(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model[0].isupper() else word
