"""What a model says about a passage, and how a document's passages join into one `Parse`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

import numpy as np

from corefinery.core.arrays import Ints, Labels
from corefinery.core.document import Turn
from corefinery.core.parse import Parse


@dataclass(slots=True)
class Analysis:
    """Whole sentences as parallel lists, in the terms of `Parse`.

    Offsets point into the document, and heads into these lists.
    """

    start: list[int] = field(default_factory=list)
    end: list[int] = field(default_factory=list)
    opens_sentence: list[bool] = field(default_factory=list)
    lemma: list[str] = field(default_factory=list)
    upos: list[str] = field(default_factory=list)
    xpos: list[str] = field(default_factory=list)
    head: list[int] = field(default_factory=list)
    deprel: list[str] = field(default_factory=list)
    entity: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.start)

    def extend(self, other: "Analysis") -> None:
        """Append the sentences that follow these."""
        base = len(self)
        for column in fields(self):
            if column.name != "head":
                getattr(self, column.name).extend(getattr(other, column.name))
        self.head.extend([head + base if head >= 0 else -1 for head in other.head])

    def to_parse(self, text: str, turns: Sequence[Turn] = ()) -> Parse:
        """Make the parse, with exactly one tree a sentence and no name across two sentences."""
        start = np.array(self.start, dtype=np.int64)
        opens_sentence = np.array(self.opens_sentence, dtype=np.bool_)
        sentence = np.cumsum(opens_sentence, dtype=np.int64) - 1
        upos = np.array(self.upos, dtype=np.str_)
        head, deprel = _join_fragments(self.head, self.deprel, sentence, upos)
        return Parse(
            text=text,
            start=start,
            end=np.array(self.end, dtype=np.int64),
            sentence=sentence,
            lemma=self.lemma,
            upos=upos,
            xpos=np.array(self.xpos, dtype=np.str_),
            head=head,
            deprel=deprel,
            entity=_open_entities(self.entity, self.opens_sentence),
            speakers=_find_speakers(start[opens_sentence], turns),
        )


def _join_fragments(
    heads: list[int], deprels: list[str], sentence: Ints, upos: Labels
) -> tuple[Ints, Labels]:
    """Hang a sentence's further roots from its first one that is not punctuation."""
    head = np.array(heads, dtype=np.int64)
    deprel = ["dep" if relation == "root" else relation for relation in deprels]
    roots = np.flatnonzero((head < 0) | (sentence[head] != sentence))
    main_roots: dict[int, int] = {}
    for root in sorted(roots.tolist(), key=lambda root: upos[root] == "PUNCT"):
        main_root = main_roots.setdefault(sentence[root], root)
        if root == main_root:
            head[root], deprel[root] = -1, "root"
        else:
            head[root], deprel[root] = main_root, "punct" if upos[root] == "PUNCT" else "parataxis"
    return head, np.array(deprel, dtype=np.str_)


def _open_entities(tags: list[str], opens_sentence: list[bool]) -> Labels:
    """Turn `I-` into `B-` wherever it continues nothing in the same sentence."""
    opened = [
        "B" + tag[1:] if tag[0] == "I" and (opens or previous[1:] != tag[1:]) else tag
        for previous, tag, opens in zip(["O", *tags], tags, opens_sentence, strict=False)
    ]
    return np.array(opened, dtype=np.str_)


def _find_speakers(sentence_starts: Ints, turns: Sequence[Turn]) -> list[str]:
    ordered = [Turn(0, 0, ""), *sorted(turns)]
    latest = np.searchsorted([turn.start for turn in ordered], sentence_starts, side="right") - 1
    return [
        ordered[turn].speaker if offset < ordered[turn].end else ""
        for turn, offset in zip(latest.tolist(), sentence_starts.tolist(), strict=True)
    ]
