"""What resolving a document gives: plain, immutable data.

Every offset counts code points into `Result.text`, and every end is exclusive.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, overload

from corefinery.core.chunks import Chunk, Chunker, Place
from corefinery.core.edits import Edit, Replacement, apply_replacements, choose_replacements
from corefinery.core.errors import CorefineryError

_NEEDED_KEYS = ("id", "status", "text", "clusters", "entities", "appositions", "replacements")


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
    kind: str = "apposition"
    """Or `title`, where the attribute has no determiner and stands directly before a name."""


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
class Result:
    """One resolved document."""

    text: str
    clusters: tuple[Cluster, ...] = ()
    appositions: tuple[Apposition, ...] = ()
    quotes: tuple[Quote, ...] = ()
    replacements: tuple[Replacement, ...] = ()
    """Everything that `rewrite()` can change, in text order and without overlaps."""
    expansions: tuple[Replacement, ...] = ()
    """What `rewrite(descriptions=True)` can change besides."""
    id: str = ""
    status: Literal["ok", "failed"] = "ok"
    reason: str | None = None
    """Why the document failed."""

    def rewrite(self, threshold: float = 0.0, *, descriptions: bool = False) -> str:
        """The text with names for third-person pronouns, where confidence reaches `threshold`.

        With `descriptions`, names also replace such phrases as `the company`, and bare surnames.
        """
        return apply_replacements(self.text, self._chosen(threshold, descriptions))[0]

    def edits(self, threshold: float = 0.0, *, descriptions: bool = False) -> tuple[Edit, ...]:
        """The changes that `rewrite` makes, with their offsets in both texts."""
        return apply_replacements(self.text, self._chosen(threshold, descriptions))[1]

    def chunks(
        self,
        spans: Iterable[tuple[int, int]],
        threshold: float = 0.0,
        *,
        descriptions: bool = False,
    ) -> list[Chunk]:
        """One self-contained text for each `(start, end)` of the original. Spans may overlap.

        A chunk that does not name an entity gets its name once, at the first mention there that
        `rewrite` would replace.
        """
        mentions = (
            Place(mention.start, mention.end, mention.kind, entity, position)
            for entity, cluster in enumerate(self.clusters)
            for position, mention in enumerate(cluster)
        )
        chunker = Chunker(self.text, mentions, self._chosen(threshold, descriptions))
        return [chunker.chunk(start, end) for start, end in spans]

    def _chosen(self, threshold: float, descriptions: bool) -> tuple[Replacement, ...]:
        expansions = self.expansions if descriptions else ()
        return choose_replacements((*self.replacements, *expansions), threshold)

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
                    "kind": apposition.kind,
                }
                for apposition in self.appositions
            ],
            "quotes": [
                _fields(quote) | {"speaker": quote.speaker and _fields(quote.speaker)}
                for quote in self.quotes
            ],
            "replacements": [_fields(replacement) for replacement in self.replacements],
            "expansions": [_fields(expansion) for expansion in self.expansions],
            "rewritten": self.rewrite(),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_dict`. It also reads a row of `resolve --output FILE.parquet`.

        Keys that it does not know are ignored.
        """
        if missing := [key for key in _NEEDED_KEYS if data.get(key) is None]:
            raise CorefineryError(
                f"This is no row of `corefinery resolve`: it lacks {', '.join(missing)}. "
                "If it comes from an older Parquet file, resolve the text again."
            )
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
                kind=apposition.get("kind") or "apposition",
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
            expansions=tuple(_build(Replacement, change) for change in data.get("expansions", ())),
            id=data["id"],
            status=data["status"],
            reason=data.get("reason") if data["status"] != "ok" else None,
        )


def _fields(value: Phrase | Mention | Quote | Replacement) -> dict[str, Any]:
    # `dataclasses.asdict` deep-copies, which costs several times as much over a corpus.
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _build(kind: type[Any], data: Mapping[str, Any], /, **nested: Phrase | None) -> Any:
    """Older rows lack the later fields, and pandas makes floats of integers beside nulls."""
    values = {name: data[name] for name in kind.__dataclass_fields__ if name in data}
    for name in ("antecedent", "entity", "mention", "named_before", "named_after"):
        if isinstance(values.get(name), float):
            values[name] = int(values[name])
    return kind(**values | nested)
