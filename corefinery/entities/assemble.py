"""Builds the public result from a parse, its linked mentions and its appositions."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from corefinery import result
from corefinery.appositions.detect import Apposition
from corefinery.entities.naming import Name, choose_name, dependents, name_in, plain_text
from corefinery.parse import Parse
from corefinery.resolvers.resolution import Resolution

CONFIDENCE_DIGITS = 4
UNKNOWN_CLASS = "UNKNOWN"


def build_result(
    parse: Parse,
    resolution: Resolution,
    appositions: Sequence[Apposition],
    *,
    singletons: bool = False,
    id: str = "",
) -> result.Result:
    """Entities come in order of first mention; those of one mention only with `singletons`."""
    groups = [rows for rows in resolution.groups if singletons or len(rows) > 1]
    appositions_of = _appositions_by_row(parse, resolution, appositions)
    name_of = {
        row: name
        for rows in groups
        for row in rows
        if (name := _mention_name(parse, resolution, row, appositions_of[row]))
    }
    names = [choose_name(parse, (name_of[r] for r in rows if r in name_of)) for rows in groups]
    clusters = (
        result.Cluster(
            mentions=_mentions(parse, resolution, rows),
            name=plain_text(parse, name.first, name.after) if name else None,
            semantic_class=_semantic_class(resolution, rows),
            descriptions=_descriptions(parse, [a for row in rows for a in appositions_of[row]]),
        )
        for rows, name in zip(groups, names, strict=True)
    )
    return result.Result(
        id=id,
        text=parse.text,
        clusters=tuple(clusters),
        appositions=describe_appositions(parse, appositions),
    )


def describe_appositions(
    parse: Parse, appositions: Sequence[Apposition]
) -> tuple[result.Apposition, ...]:
    """The same appositions by character offsets."""
    return tuple(
        result.Apposition(
            head=_phrase(parse, apposition.head_first, apposition.head_after),
            attribute=_phrase(parse, apposition.attribute_first, apposition.attribute_after),
            confidence=round(float(apposition.confidence), CONFIDENCE_DIGITS),
        )
        for apposition in appositions
    )


def _phrase(parse: Parse, first: int, after: int) -> result.Phrase:
    start, end = int(parse.start[first]), int(parse.end[after - 1])
    return result.Phrase(start=start, end=end, text=parse.text[start:end])


def _mentions(parse: Parse, resolution: Resolution, rows: list[int]) -> tuple[result.Mention, ...]:
    position = {row: index for index, row in enumerate(rows)}
    mentions = []
    for row in rows:
        phrase = _phrase(parse, resolution.first[row], resolution.after[row])
        antecedent = position.get(int(resolution.antecedent[row]))
        confidence = round(float(resolution.confidence[row]), CONFIDENCE_DIGITS)
        mentions.append(
            result.Mention(
                start=phrase.start,
                end=phrase.end,
                text=phrase.text,
                kind=str(resolution.kind[row]),
                head=_phrase(parse, resolution.head[row], resolution.head[row] + 1),
                antecedent=antecedent,
                confidence=None if antecedent is None else confidence,
            )
        )
    return tuple(mentions)


def _appositions_by_row(
    parse: Parse, resolution: Resolution, appositions: Sequence[Apposition]
) -> defaultdict[int, list[Apposition]]:
    """Give each mention the appositions that have its head on either side."""
    by_head = defaultdict(list)
    for apposition in appositions:
        by_head[parse.span_head(apposition.head_first, apposition.head_after)].append(apposition)
        attribute = parse.span_head(apposition.attribute_first, apposition.attribute_after)
        by_head[attribute].append(apposition)
    by_row: defaultdict[int, list[Apposition]] = defaultdict(list)
    for row, head in enumerate(resolution.head.tolist()):
        if head not in by_head:
            continue
        # A coordination shares its head with its first conjunct, but not its appositions.
        conjuncts = [c for c in dependents(parse, head, "conj") if c < resolution.after[row]]
        by_row[row] = [a for a in by_head[head] if all(_covers(a, c) for c in conjuncts)]
    return by_row


def _covers(apposition: Apposition, token: int) -> bool:
    in_head = apposition.head_first <= token < apposition.head_after
    return in_head or apposition.attribute_first <= token < apposition.attribute_after


def _mention_name(
    parse: Parse, resolution: Resolution, row: int, appositions: list[Apposition]
) -> Name | None:
    if resolution.kind[row] in ("pronoun", "event"):
        return None
    for apposition in appositions:
        first, after = apposition.head_first, apposition.head_after
        name = name_in(parse, first, after, parse.span_head(first, after))
        if name and name.is_proper:
            return name
    first, after = int(resolution.first[row]), int(resolution.after[row])
    return name_in(parse, first, after, int(resolution.head[row]))


def _semantic_class(resolution: Resolution, rows: list[int]) -> str:
    """The commonest known class among the mentions, the earliest among equals."""
    votes = Counter(resolution.semantic_class[rows].tolist())
    del votes[UNKNOWN_CLASS], votes[""]
    return str(max(votes, key=votes.__getitem__, default=UNKNOWN_CLASS))


def _descriptions(parse: Parse, appositions: list[Apposition]) -> tuple[str, ...]:
    texts = (plain_text(parse, a.attribute_first, a.attribute_after) for a in appositions)
    return tuple(dict.fromkeys(texts))
