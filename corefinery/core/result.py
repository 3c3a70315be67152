"""What resolving a document gives: plain, immutable data.

Every offset counts code points into `Result.text`, and every end is exclusive.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, overload


@dataclass(frozen=True, slots=True, kw_only=True)
class Phrase:
    """A stretch of the document: `text` is `result.text[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Mention:
    """A phrase that refers to an entity."""

    start: int
    end: int
    text: str
    kind: str
    """`name`, `nominal`, `pronoun` or `event`."""
    head: Phrase
    """The word that the rest of the mention depends on."""
    antecedent: int | None
    """The position, in the same cluster, of the earlier mention that this one links to."""
    confidence: float | None
    """The probability that this link is right. Like `antecedent`, None on a first mention."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster(Sequence[Mention]):
    """One entity, as the sequence of its mentions in text order."""

    mentions: tuple[Mention, ...]
    name: str | None
    """A short phrase from the text; None where only pronouns or verbs mention the entity."""
    semantic_class: str
    descriptions: tuple[str, ...]
    """What appositions say of the entity, without repeats."""

    def __len__(self) -> int:
        return len(self.mentions)

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    @overload
    def __getitem__(self, index: int) -> Mention: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Mention, ...]: ...
    def __getitem__(self, index: int | slice) -> Mention | tuple[Mention, ...]:
        return self.mentions[index]


@dataclass(frozen=True, slots=True, kw_only=True)
class Apposition:
    """Two phrases side by side that name one thing."""

    head: Phrase
    """The more specific phrase, wherever it stands."""
    attribute: Phrase
    confidence: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Quote:
    """Words in quotation marks: `result.text[start:end]`, the marks included."""

    start: int
    end: int
    speaker: Phrase | None
    """None for a title or a scare quote, and where the text does not show who speaks."""
    entity: int | None
    """The speaker's position in `clusters`; None if the speaker is in none."""
    confidence: float
    """How surely the words are that phrase's; 0 without a speaker."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Replacement:
    """New `text` for a pronoun, or for a verb that must agree with the pronoun's new text."""

    start: int
    end: int
    text: str
    confidence: float
    """That of the weakest link between the pronoun and the name that replaces it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """A replacement as made: `start:end` of the original became `new_start:new_end`."""

    start: int
    end: int
    new_start: int
    new_end: int
    text: str
    confidence: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """One resolved document."""

    text: str
    clusters: tuple[Cluster, ...] = ()
    appositions: tuple[Apposition, ...] = ()
    quotes: tuple[Quote, ...] = ()
    replacements: tuple[Replacement, ...] = ()
    """Everything that `rewrite` can change, in text order and without overlaps."""
    id: str = ""
    status: Literal["ok", "failed"] = "ok"
    reason: str | None = None
    """Why the document failed."""

    def rewrite(self, threshold: float = 0.0) -> str:
        """The text with third-person pronouns replaced, where confidence reaches `threshold`."""
        pieces, position = [], 0
        for edit in self.edits(threshold):
            pieces += [self.text[position : edit.start], edit.text]
            position = edit.end
        return "".join([*pieces, self.text[position:]])

    def edits(self, threshold: float = 0.0) -> tuple[Edit, ...]:
        """The changes that `rewrite(threshold)` makes, with their offsets in both texts."""
        edits, growth = [], 0
        for change in self.replacements:
            if change.confidence >= threshold:
                new_start = change.start + growth
                new_end = new_start + len(change.text)
                edits.append(Edit(**_fields(change), new_start=new_start, new_end=new_end))
                growth = new_end - change.end
        return tuple(edits)

    def to_dict(self) -> dict[str, Any]:
        """JSON types only, laid out as a line of `corefinery resolve --output FILE.jsonl`."""
        return {
            "id": self.id,
            "status": self.status,
            **({} if self.reason is None else {"reason": self.reason}),
            "text": self.text,
            "clusters": [
                [_fields(mention) | {"head": _fields(mention.head)} for mention in cluster]
                for cluster in self.clusters
            ],
            "entities": [
                {
                    "name": cluster.name,
                    "semantic_class": cluster.semantic_class,
                    "descriptions": list(cluster.descriptions),
                }
                for cluster in self.clusters
            ],
            "appositions": [
                {
                    "head": _fields(apposition.head),
                    "attribute": _fields(apposition.attribute),
                    "confidence": apposition.confidence,
                }
                for apposition in self.appositions
            ],
            "quotes": [
                _fields(quote) | {"speaker": quote.speaker and _fields(quote.speaker)}
                for quote in self.quotes
            ],
            "replacements": [_fields(replacement) for replacement in self.replacements],
            "rewritten": self.rewrite(),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`. Keys that it does not know are ignored."""
        clusters = (
            Cluster(
                mentions=tuple(
                    _build(Mention, mention, head=_build(Phrase, mention["head"]))
                    for mention in mentions
                ),
                name=entity["name"],
                semantic_class=entity["semantic_class"],
                descriptions=tuple(entity["descriptions"]),
            )
            for mentions, entity in zip(data["clusters"], data["entities"], strict=True)
        )
        appositions = (
            Apposition(
                head=_build(Phrase, apposition["head"]),
                attribute=_build(Phrase, apposition["attribute"]),
                confidence=apposition["confidence"],
            )
            for apposition in data["appositions"]
        )
        quotes = (
            _build(Quote, quote, speaker=quote["speaker"] and _build(Phrase, quote["speaker"]))
            for quote in data.get("quotes", ())
        )
        return cls(
            text=data["text"],
            clusters=tuple(clusters),
            appositions=tuple(appositions),
            quotes=tuple(quotes),
            replacements=tuple(_build(Replacement, change) for change in data["replacements"]),
            id=data["id"],
            status=data["status"],
            reason=data.get("reason"),
        )


def original_span(edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """Map `start:end` of a rewritten text back to the original, given the rewrite's edits.

    A span that touches part of a replacement grows to cover all that was replaced.
    """
    if before := bisect_right(edits, start, key=lambda edit: edit.new_start):
        edit = edits[before - 1]
        start = edit.start if start < edit.new_end else start - edit.new_end + edit.end
    if before := bisect_left(edits, end, key=lambda edit: edit.new_start):
        edit = edits[before - 1]
        end = edit.end + max(end - edit.new_end, 0)
    return start, end


def _fields(value: Phrase | Mention | Quote | Replacement) -> dict[str, Any]:
    # `dataclasses.asdict` deep-copies, which costs several times as much over a corpus.
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _build(kind: type[Any], data: Mapping[str, Any], **nested: Phrase | None) -> Any:
    return kind(**{name: data[name] for name in kind.__dataclass_fields__} | nested)
