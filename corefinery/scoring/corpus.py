"""Score a response file against a key file, pairing their documents by id."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from corefinery.core.document import AnnotatedMention, Clusters, Record, Span, Word
from corefinery.core.errors import CorefineryError, Failure
from corefinery.formats.readers.conll2012 import ontonotes_genre
from corefinery.scoring.alignment import Alignment, align, given_tokens
from corefinery.scoring.counts import COUNTED, Counts, count_document
from corefinery.scoring.matching import repeated_spans
from corefinery.scoring.settings import ScoreSettings

_IDS_NAMED = 5


@dataclass(frozen=True)
class HeadFinder:
    """Finds heads, for mentions whose file declares none, in a corpus's dependency trees."""

    tokens: Sequence[Span]
    syntax: Sequence[Word]

    def complete(self, clusters: Clusters) -> Clusters:
        return tuple(
            tuple(replace(mention, head=mention.head or self._head(mention)) for mention in cluster)
            for cluster in clusters
        )

    def _head(self, mention: AnnotatedMention) -> Span:
        """The first word whose governor lies outside the mention."""
        first = bisect_right(self.tokens, mention.start, key=lambda token: token.end)
        after = bisect_left(self.tokens, mention.end, key=lambda token: token.start)
        inside = range(first, after)
        tops = [token for token in inside if self.syntax[token].head not in inside]
        if not tops:
            return Span(mention.start, mention.end)
        return self.tokens[min(tops, key=lambda token: self.syntax[token].upos == "PUNCT")]


@dataclass(frozen=True)
class Corpus:
    name: str
    records: dict[str, Record]

    @classmethod
    def collect(cls, name: str, items: Iterable[Record | Failure]) -> "Corpus":
        """Read everything. A score that left a document out would look like any other."""
        records: dict[str, Record] = {}
        for item in items:
            if isinstance(item, Failure):
                raise CorefineryError(f"{item.place}: {item.reason}")
            is_from_ontonotes = item.document.sentences and ontonotes_genre(item.document.id)
            if item.annotation is None and not is_from_ontonotes:
                raise CorefineryError(
                    f"{item.place or name}: document {item.document.id} has no coreference "
                    "annotation. Give an annotated file, or the output of `corefinery resolve`."
                )
            if (earlier := records.setdefault(item.document.id, item)) is not item:
                raise CorefineryError(
                    f"{item.place}: the document id {item.document.id} is also used in "
                    f"{earlier.place}. Documents are paired by id, so give each its own."
                )
        if not records:
            raise CorefineryError(f"{name} holds no documents.")
        return cls(name, records)

    def repeat_warnings(self) -> list[str]:
        repeats = [name for record in self.records.values() for name in name_repeats(record)]
        if not repeats:
            return []
        return [
            f"{self.name}: ignored {len(repeats)} repeated span(s), keeping each in the entity "
            f"that starts first: {_some(repeats)}"
        ]

    def unannotated(self) -> list[str]:
        """OntoNotes' texts with no chain: not annotated in a key, and unresolved in a response."""
        return [id for id, record in self.records.items() if record.annotation is None]

    def without(self, ids: Iterable[str]) -> "Corpus":
        left_out = set(ids)
        return Corpus(self.name, {id: r for id, r in self.records.items() if id not in left_out})


def name_repeats(record: Record) -> list[str]:
    """Such as `'the firm' at 10-18 in a`, for each span that comes again."""
    document = record.document
    bounds = ((span[0][0], span[-1][1]) for span in repeated_spans(_clusters(record)))
    return [f"{document.text[a:b][:40]!r} at {a}-{b} in {document.id}" for a, b in bounds]


def undefined_muc_warnings(key: str, response: str, counts: Sequence[Counts]) -> list[str]:
    """MUC counts links, so a side with only singletons gets 0 even where the other agrees."""
    muc = COUNTED.index("muc")
    return [
        f"MUC {half} is 0/0, since {name} links no two mentions; it counts as 0, in CoNLL too"
        for name, half, column in ((key, "recall", 1), (response, "precision", 3))
        if not any(document[muc, column] for document in counts)
    ]


def count_corpus(
    key: Corpus, response: Corpus, settings: ScoreSettings, *, allow_missing: bool = False
) -> tuple[list[Counts], list[str]]:
    """Return the counts of each key document, in order, and the warnings."""
    warnings = _unpaired(key, response)
    if warnings and not allow_missing:
        raise CorefineryError(
            f"{'; '.join(warnings)}.\nMake the ids agree, or pass --allow-missing to count the "
            "key's as unresolved and ignore the response's."
        )
    counts = []
    for id, record in key.records.items():
        if (other := response.records.get(id)) is None:
            counts.append(count_document(_clusters(record), (), settings))
            continue
        try:
            alignment = align(record.document, other.document)
        except CorefineryError as error:
            raise CorefineryError(f"{other.place or response.name}: {error}") from None
        if alignment.warning:
            warnings.append(f"{response.name}: {alignment.warning}")
        sides = (
            alignment.key.clusters(_clusters(record)),
            alignment.response.clusters(_clusters(other)),
        )
        if settings.match == "head":
            sides = _with_heads(sides, record, other, alignment)
        counts.append(count_document(*sides, settings))
    return counts, warnings + response.repeat_warnings()


def _clusters(record: Record) -> Clusters:
    return record.annotation.clusters if record.annotation else ()


def _unpaired(key: Corpus, response: Corpus) -> list[str]:
    return [
        f"{other.name} lacks {len(ids)} document(s) of {one.name}: {_some(ids)}"
        for one, other in ((key, response), (response, key))
        if (ids := [id for id in one.records if id not in other.records])
    ]


def _some(ids: list[str]) -> str:
    rest = len(ids) - _IDS_NAMED
    return ", ".join(ids[:_IDS_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def _with_heads(
    sides: tuple[Clusters, Clusters], key: Record, response: Record, alignment: Alignment
) -> tuple[Clusters, Clusters]:
    for document, scale in ((key.document, alignment.key), (response.document, alignment.response)):
        if document.syntax:
            tokens = [scale.span(*token) for token in given_tokens(document)]
            finder = HeadFinder(tokens, document.syntax)
            return finder.complete(sides[0]), finder.complete(sides[1])
    for record, clusters in zip((key, response), sides, strict=True):
        if any(mention.head is None for cluster in clusters for mention in cluster):
            raise CorefineryError(
                f"{record.place}: document {record.document.id} has mentions without heads, and "
                "neither file has dependency trees to find them in. Use --match exact."
            )
    return sides
