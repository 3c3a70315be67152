"""Finds the prose in Markdown, MDX and HTML. `extraction.extract_prose` is the way in."""
