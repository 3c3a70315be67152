"""Entities across documents: the named entities of each, and how they join into the corpus's."""
