"""Stanza's English models as a parser."""
