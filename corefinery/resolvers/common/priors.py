"""How much knowledge of names weighs against a model. `benchmarks.corpus_knowledge` tunes it."""

DESCRIPTION_ODDS = 100.0
"""The factor on the odds of linking a name and its description, to the power of the sureness."""
PRONOUN_ODDS = 4.0
"""The factor on the odds that a pronoun means a name for which the user has stated it."""
MISMATCH_ODDS = 0.005
"""The same for a `he` or `she`, if the user has stated another, or the antecedent is a firm."""

DESCRIPTION_REACH = 10
PRONOUN_REACH = 1
"""The sentences after an entity's last mention in which it takes what the model left nameless."""
DESCRIPTION_LEAD = 3
"""A document takes up a corpus's description only if it has the noun so many sentences before the
name, or within `DESCRIPTION_REACH` after it. The fewer it takes up, the more seldom they change."""
MIN_REFERRING = 0.3
"""The probability of being a mention, above which a name or an `it` may be taken so."""
NAME_SUPPORT = 0.9
WORD_SUPPORT = (0.5, 0.9)
"""The probability given to a link that the model did not make: between two names that the corpus
equates, and to a description or pronoun, from the least sureness to the most."""
