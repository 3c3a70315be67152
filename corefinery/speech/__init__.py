"""Appositions in speech: transcripts without case or punctuation."""
