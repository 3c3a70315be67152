"""An apposition in a parsed document.

An apposition's phrases are its HEAD, the more specific ("Ann Lee"), and its ATTR or attribute
("a lawyer"), as OntoNotes names them. A HEAD is a whole phrase. In the code's prose, "head" in
lower case is a phrase's syntactic head: one token.
"""

from dataclasses import dataclass
from typing import Literal

from corefinery.core.document import Span
from corefinery.core.parse import Parse

Kind = Literal["apposition", "title"]


@dataclass(frozen=True, slots=True)
class Apposition:
    """Two phrases side by side for one thing, as ranges of tokens. Either may come first.

    The fields `head_*` locate the HEAD, and `attribute_*` the ATTR.
    """

    head_first: int
    head_after: int
    head_token: int
    """The syntactic head of the HEAD."""
    attribute_first: int
    attribute_after: int
    attribute_token: int
    """The syntactic head of the ATTR."""
    kind: Kind
    """`title` where the ATTR has no determiner and stands directly before a name: "poet Burns"."""
    confidence: float

    @property
    def evidence(self) -> Kind:
        """How induction counts it: as a title wherever no mark parts the ATTR from its HEAD."""
        return "title" if self.attribute_after == self.head_first else "apposition"

    def spans(self, parse: Parse) -> tuple[Span, Span]:
        """The characters of the HEAD and of the ATTR."""
        start, end = parse.start, parse.end
        return (
            Span(int(start[self.head_first]), int(end[self.head_after - 1])),
            Span(int(start[self.attribute_first]), int(end[self.attribute_after - 1])),
        )
