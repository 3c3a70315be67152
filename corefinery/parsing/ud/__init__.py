"""Editing a dependency tree into Universal Dependencies, for any parser's adapter."""
