"""The schemas of the experiment's results."""

import pyarrow as pa

from corefinery.knowledge.tables import described_schema

_SYSTEM = ("system", pa.string(), "A row of the paper's tables, or a variant of one.")

SCORES = described_schema(
    "Ng (2007), Tables 5 and 6: each system's scores in percent, overall and by genre.",
    _SYSTEM,
    ("genre", pa.string(), "A genre, a group of GUM's genres, or `all`."),
    ("metric", pa.string(), "As in `scores`."),
    ("recall", pa.float64(), "Null for `conll`."),
    ("precision", pa.float64(), "Null for `conll`."),
    ("f1", pa.float64(), "For `conll`, the mean of MUC, B-cubed and CEAF-e."),
    ("reference", pa.string(), "The system that this one is tested against; null for none."),
    ("p_value", pa.float64(), "Of the difference in F1, by approximate randomization."),
    ("documents", pa.int64(), "The number of documents scored."),
    ("data", pa.string(), "The name of the annotated source."),
    ("split", pa.string(), "`test` or `dev`."),
    ("match", pa.string(), "Whether mentions match by `exact` span or by `head`."),
    ("singletons", pa.string(), "`keep` or `drop`."),
    ("given", pa.string(), "What the resolver was given besides the text."),
    ("caveat", pa.string(), "Why the score is no claim of quality; null if it is one."),
)
TREES = described_schema(
    "Ng (2007): the tree that each system learned.",
    _SYSTEM,
    ("pairs", pa.int64(), "The training pairs."),
    ("coreferent", pa.int64(), "Those of them that corefer."),
    ("pruning", pa.float64(), "C4.5's confidence level, as chosen on dev."),
    ("nodes", pa.int64(), "The size of the pruned tree."),
    ("top", pa.string(), "Its first levels, as indented text."),
)
DEPTHS = described_schema(
    "Ng (2007), section 4.4: how high each feature stands in each tree.",
    _SYSTEM,
    ("feature", pa.string(), "One of the system's features."),
    ("depth", pa.int64(), "The level that first tests it, from 1; null if none does."),
)
CLASSES = described_schema(
    "Semantic classes of common nouns against gold entity types. Empty if there are no types.",
    ("share", pa.int64(), "The percentage of the raw corpus that was counted."),
    ("rule", pa.string(), "`paper` for its plain rule, `configured` for the run's settings."),
    ("method", pa.string(), "Where the classes come from."),
    ("mentions", pa.int64(), "The common-noun mentions that the method gives a class."),
    ("coverage", pa.float64(), "Their percentage of all common-noun mentions."),
    ("accuracy", pa.float64(), "The percentage of them that it gets right."),
)
SPOT_CHECKS = described_schema(
    "The paper's examples, looked up in what this run learned.",
    ("claim", pa.string(), "What the paper says."),
    ("found", pa.string(), "What this run has."),
    ("holds", pa.bool_(), "Null if the data has no evidence."),
)
