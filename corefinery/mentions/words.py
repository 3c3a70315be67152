"""The closed word classes that mention attributes come from."""

from corefinery.mentions.attributes import Animacy, Determiner, Gender, Number, Pronoun

_PARADIGMS = {
    Pronoun.FIRST_SINGULAR: "i me my mine myself",
    Pronoun.FIRST_PLURAL: "we us our ours ourselves 's ’s",
    Pronoun.SECOND: "you your yours yourself yourselves thou thee thy thine thyself ye ya y'all",
    Pronoun.HE: "he him his himself",
    Pronoun.SHE: "she her hers herself",
    Pronoun.IT: "it its itself",
    Pronoun.THEY: "they them their theirs themselves themself 'em ’em em",
    Pronoun.THIS: "this that",
    Pronoun.THESE: "these those",
    Pronoun.THERE: "here there",
}
PRONOUNS = {word: pronoun for pronoun, words in _PARADIGMS.items() for word in words.split()}

PRONOUN_ATTRIBUTES = {
    Pronoun.NONE: (Gender.UNKNOWN, Number.UNKNOWN, Animacy.UNKNOWN),
    Pronoun.FIRST_SINGULAR: (Gender.UNKNOWN, Number.SINGULAR, Animacy.ANIMATE),
    Pronoun.FIRST_PLURAL: (Gender.UNKNOWN, Number.PLURAL, Animacy.ANIMATE),
    Pronoun.SECOND: (Gender.UNKNOWN, Number.UNKNOWN, Animacy.ANIMATE),
    Pronoun.HE: (Gender.MALE, Number.SINGULAR, Animacy.ANIMATE),
    Pronoun.SHE: (Gender.FEMALE, Number.SINGULAR, Animacy.ANIMATE),
    Pronoun.IT: (Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
    Pronoun.THEY: (Gender.UNKNOWN, Number.PLURAL, Animacy.UNKNOWN),
    Pronoun.THIS: (Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
    Pronoun.THESE: (Gender.UNKNOWN, Number.PLURAL, Animacy.UNKNOWN),
    Pronoun.THERE: (Gender.NEUTER, Number.SINGULAR, Animacy.INANIMATE),
}

_DETERMINER_WORDS = {
    Determiner.DEFINITE: "the",
    Determiner.INDEFINITE: "a an some another",
    Determiner.DEMONSTRATIVE: "this that these those",
    Determiner.QUANTIFIER: "all any both each either every few many most neither no several such",
}
DETERMINERS = {word: kind for kind, words in _DETERMINER_WORDS.items() for word in words.split()}

_TITLES = {
    Gender.MALE: "mr mister sir lord master king prince duke count baron brother father uncle herr",
    Gender.FEMALE: "mrs ms miss madam madame lady dame queen princess duchess countess baroness "
    "sister mother aunt frau mme mlle",
}
TITLE_GENDERS = {word: gender for gender, words in _TITLES.items() for word in words.split()}

POSSESSIVE_MARKS = frozenset({"'s", "’s", "'", "’"})
