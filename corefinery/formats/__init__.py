"""Corpus formats: `sources/` finds the bytes, `readers/` makes documents, `writers/` writes them.

`reading.read_source` is the way in, and `registry` lists the formats.
"""
