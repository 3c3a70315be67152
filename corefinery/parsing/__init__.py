"""Documents to Universal Dependencies parses, with spaCy or Stanza. Start at `registry`."""
