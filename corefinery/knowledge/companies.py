"""The words that end a company's name, in lower case and without a final full stop.

The bundled models were trained with these lists, so merging or extending them means retraining.
"""

LEGAL_SUFFIXES = frozenset({"ag", "co", "corp", "gmbh", "inc", "llc", "ltd", "nv", "plc"})
"""Those that make a mention an organization, and are no mention by themselves."""

COMPANY_SUFFIXES = LEGAL_SUFFIXES | {"ab", "company", "corporation", "incorporated", "sa", "spa"}
"""Those that are left out when names are compared or shortened."""

LEGAL_FORMS = LEGAL_SUFFIXES | {
    "b.v", "bv", "cos", "l.p", "llp", "lp", "n.v", "pty", "s.a", "s.p.a", "sa",
}  # fmt: skip
"""Those that make a name an organization when induction counts what is said of it."""
