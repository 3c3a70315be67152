"""Where the prose itself states each name, so that a chunk need not be given one that it has."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from corefinery.core.document import Span
from corefinery.entities.naming import Name
from corefinery.entities.referents import Reference
from corefinery.entities.tokens import Tokens

_ARTICLES = frozenset({"the", "a", "an"})


def with_namings(tokens: Tokens, references: Sequence[Reference]) -> list[Reference]:
    """Fill in each one's `named_before` and `named_after`."""
    namings = _Namings(tokens, references)
    return [namings.around(reference) for reference in references]


class _Namings:
    """A name is stated wherever its words stand, and by a description that repeats one of them."""

    def __init__(self, tokens: Tokens, references: Iterable[Reference]) -> None:
        self._tokens = tokens
        self._descriptions: defaultdict[int, list[Reference]] = defaultdict(list)
        for reference in references:
            if reference.kind == "nominal":
                self._descriptions[reference.entity].append(reference)
        self._found: dict[Hashable, tuple[list[int], list[int]]] = {}

    def around(self, reference: Reference) -> Reference:
        # By its words, not its place: a novel repeats a name thousands of times.
        name = reference.name
        words = tuple(self._tokens.words[name.first : name.after])
        key = reference.entity, words, name.head - name.first, name.is_proper, name.words
        if key not in self._found:
            self._found[key] = self._find(reference.entity, name)
        starts, ends = self._found[key]
        before = bisect_left(starts, self._tokens.start[reference.first])
        after = bisect_right(ends, self._tokens.end[reference.head])
        return replace(
            reference,
            named_before=starts[before - 1] if before else None,
            named_after=ends[after] if after < len(ends) else None,
        )

    def _find(self, entity: int, name: Name) -> tuple[list[int], list[int]]:
        """The namings' starts, and their ends, each in order."""
        tokens = self._tokens
        first = name.first + (name.first < name.head and tokens.lowered[name.first] in _ARTICLES)
        words = tokens.lowered[first : name.after]
        rarest = min(range(len(words)), key=lambda index: len(tokens.uses[words[index]]))
        found = [
            Span(start, start + len(words))
            for start in (token - rarest for token in tokens.uses[words[rarest]])
            if tokens.lowered[start : start + len(words)] == words
            # `the bill` does not name Bill.
            and not (name.is_proper and self._is_lowered(start + name.head - first, name.head))
        ]
        nouns = {word for word in tokens.words[first : name.after] if word.lower() in name.words}
        for each in self._descriptions[entity]:
            repeats = (t for t in range(each.first, each.after) if tokens.words[t] in nouns)
            found += (Span(token, token + 1) for token in repeats)
        starts = sorted(tokens.start[span.start] for span in found)
        return starts, sorted(tokens.end[span.end - 1] for span in found)

    def _is_lowered(self, token: int, model: int) -> bool:
        return self._tokens.words[token].islower() and not self._tokens.words[model].islower()
