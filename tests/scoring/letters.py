"""Clusters written as words: `"ab c"` is the entities {a, b} and {c}."""

from corefinery.core.document import AnnotatedMention


def clusters(entities):
    return tuple(
        tuple(AnnotatedMention(ord(letter), ord(letter) + 1) for letter in entity)
        for entity in entities.split()
    )
