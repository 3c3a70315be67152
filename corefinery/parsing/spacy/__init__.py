"""spaCy's English models as a parser."""
