"""Counting in parses what becomes knowledge: semantic classes and the thesaurus."""
