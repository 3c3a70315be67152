"""The schemas of the experiment's results."""

from corefinery.core.tables import BOOLEAN, INTEGER, REAL, TEXT, Column, define_table

_SYSTEM = Column("system", TEXT, "A row of the paper's tables, or a variant of one.")

SCORES = define_table(
    "ng2007_scores",
    "Ng (2007), Tables 5 and 6: each system's scores in percent, overall and by genre.",
    _SYSTEM,
    Column("genre", TEXT, "A genre, a group of GUM's genres, or `all`."),
    Column("metric", TEXT, "As in `scores`."),
    Column("recall", REAL, "Null for `conll`."),
    Column("precision", REAL, "Null for `conll`."),
    Column("f1", REAL, "For `conll`, the mean of MUC, B-cubed and CEAF-e."),
    Column("reference", TEXT, "The system that this one is tested against; null for none."),
    Column("p_value", REAL, "Of the difference in F1, by approximate randomization."),
    Column("documents", INTEGER, "The number of documents scored."),
    Column("data", TEXT, "The name of the annotated source."),
    Column("split", TEXT, "`test` or `dev`."),
    Column("match", TEXT, "Whether mentions match by `exact` span or by `head`."),
    Column("singletons", TEXT, "`keep` or `drop`."),
    Column("given", TEXT, "What the resolver was given besides the text."),
    Column("caveat", TEXT, "Why the score is no claim of quality; null if it is one."),
)
TREES = define_table(
    "ng2007_trees",
    "Ng (2007): the tree that each system learned.",
    _SYSTEM,
    Column("pairs", INTEGER, "The training pairs."),
    Column("coreferent", INTEGER, "Those of them that corefer."),
    Column("pruning", REAL, "C4.5's confidence level, as chosen on dev."),
    Column("nodes", INTEGER, "The size of the pruned tree."),
    Column("top", TEXT, "Its first levels, as indented text."),
    counted_as="systems",
)
DEPTHS = define_table(
    "ng2007_depths",
    "Ng (2007), section 4.4: how high each feature stands in each tree.",
    _SYSTEM,
    Column("feature", TEXT, "One of the system's features."),
    Column("depth", INTEGER, "The level that first tests it, from 1; null if none does."),
)
CLASSES = define_table(
    "ng2007_classes",
    "Semantic classes of common nouns against gold entity types. Empty if there are no types.",
    Column("share", INTEGER, "The percentage of the raw corpus that was counted."),
    Column("rule", TEXT, "`paper` for its plain rule, `configured` for the run's settings."),
    Column("method", TEXT, "Where the classes come from."),
    Column("mentions", INTEGER, "The common-noun mentions that the method gives a class."),
    Column("coverage", REAL, "Their percentage of all common-noun mentions."),
    Column("accuracy", REAL, "The percentage of them that it gets right."),
)
SPOT_CHECKS = define_table(
    "ng2007_spot_checks",
    "The paper's examples, looked up in what this run learned.",
    Column("claim", TEXT, "What the paper says."),
    Column("found", TEXT, "What this run has."),
    Column("holds", BOOLEAN, "Null if the data has no evidence."),
)
ALL = (SCORES, TREES, DEPTHS, CLASSES, SPOT_CHECKS)
