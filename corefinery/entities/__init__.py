"""From linked mentions to what users get: named entities and replacements for pronouns."""
