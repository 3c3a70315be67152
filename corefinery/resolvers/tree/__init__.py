"""Ng's (2007) resolver: a decision tree over pairs of noun phrases, and closest-first linking."""
