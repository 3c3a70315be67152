"""How much knowledge of names weighs against a model. `benchmarks.corpus_knowledge` tunes it."""

MIN_TO_OVERRULE = 2
"""The documents that it takes to overrule the type that the parser gave a name."""
SURENESS = ((4, 0.85), (1, 0.55))
"""That of a description which at least so many documents give; a stated one has 1. The steps are
few, since a document is resolved again whenever one that it relies on is crossed."""
DOCUMENTS_A_VOTE = 100
"""For each so many documents with a name, one more must agree. Some sentence among thousands calls
`Obama` a `job`, if only by a wrong parse."""
DESCRIPTION_ODDS = 100.0
"""The factor on the odds of linking a name and its description, to the power of the sureness."""
PRONOUN_ODDS = 4.0
"""The factor on the odds that a pronoun means a name for which the user has stated it."""
MISMATCH_ODDS = 0.005
"""The same for a `he` or `she`, if the user has stated another, or the antecedent is a firm."""

DESCRIPTION_REACH = 10
PRONOUN_REACH = 1
"""The sentences after an entity's last mention in which it takes what the model left nameless."""
MIN_REFERRING = 0.3
"""The probability of being a mention, above which a name or an `it` may be taken so."""
NAME_SUPPORT = 0.9
WORD_SUPPORT = (0.5, 0.9)
"""The probability given to a link that the model did not make: between two names that the corpus
equates, and to a description or pronoun, from the least sureness to the most."""
