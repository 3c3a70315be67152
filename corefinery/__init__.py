"""Coreference resolution for whole corpora."""
