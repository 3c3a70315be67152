"""Documents to Universal Dependencies parses, with spaCy or Stanza. Start at `registry`."""

from typing import Literal

ParserName = Literal["spacy", "stanza"]
"""The parsers that a user can choose. It is here because `import corefinery` loads no pydantic."""
