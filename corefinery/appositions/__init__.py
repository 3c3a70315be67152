"""Appositions: two phrases side by side that name one thing."""
