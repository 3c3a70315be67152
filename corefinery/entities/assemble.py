"""Builds the public result from a parse, its linked mentions and its appositions."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from corefinery import result
from corefinery.appositions.apposition import Apposition
from corefinery.entities.naming import Name, choose_name, name_in
from corefinery.entities.pronouns import Referent, replace_pronouns
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.classes import SemanticClass
from corefinery.parse import Parse
from corefinery.resolvers.resolution import Resolution

CONFIDENCE_DIGITS = 4


def build_result(
    parse: Parse,
    resolution: Resolution,
    appositions: Sequence[Apposition],
    *,
    singletons: bool = False,
    id: str = "",
) -> result.Result:
    """Entities come in order of first mention; those of one mention only with `singletons`."""
    tokens = Tokens(parse)
    appositions_of = _appositions_by_row(tokens, resolution, appositions)
    clusters, referents = [], {}
    for rows in resolution.groups:
        if len(rows) == 1 and not singletons:
            continue
        found = ((row, _mention_name(tokens, resolution, row, appositions_of[row])) for row in rows)
        names = {row: name for row, name in found if name}
        name = choose_name(tokens, list(names.values()))
        mentions = _mentions(parse, resolution, rows)
        attributes = (
            tokens.line(apposition.attribute_first, apposition.attribute_after)
            for row in rows
            for apposition in appositions_of[row]
        )
        clusters.append(
            result.Cluster(
                mentions=mentions,
                name=tokens.line(name.first, name.after) if name else None,
                semantic_class=_semantic_class(resolution, rows),
                descriptions=tuple(dict.fromkeys(attributes)),
            )
        )
        if name:
            referents.update(_referents(resolution, rows, mentions, names, name))
    return result.Result(
        id=id,
        text=parse.text,
        clusters=tuple(clusters),
        appositions=describe_appositions(parse, appositions),
        replacements=replace_pronouns(tokens, referents),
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
    tokens: Tokens, resolution: Resolution, appositions: Sequence[Apposition]
) -> defaultdict[int, list[Apposition]]:
    """Give each mention the appositions that have its head on either side."""
    by_head = defaultdict(list)
    for apposition in appositions:
        by_head[apposition.head_token].append(apposition)
        by_head[apposition.attribute_token].append(apposition)
    by_row: defaultdict[int, list[Apposition]] = defaultdict(list)
    for row, head in enumerate(resolution.head.tolist()):
        if head in by_head:
            # A coordination shares its head with its first conjunct, but not its appositions.
            conjuncts = [c for c in tokens.dependents(head, "conj") if c < resolution.after[row]]
            by_row[row] = [a for a in by_head[head] if all(_covers(a, c) for c in conjuncts)]
    return by_row


def _covers(apposition: Apposition, token: int) -> bool:
    in_head = apposition.head_first <= token < apposition.head_after
    return in_head or apposition.attribute_first <= token < apposition.attribute_after


def _mention_name(
    tokens: Tokens, resolution: Resolution, row: int, appositions: list[Apposition]
) -> Name | None:
    """Take the proper name from `the buyer, Acme`, and otherwise the mention's own core."""
    if resolution.kind[row] in ("pronoun", "event"):
        return None
    first, after = int(resolution.first[row]), int(resolution.after[row])
    own = name_in(tokens, first, after, int(resolution.head[row]))
    apposed = (name_in(tokens, a.head_first, a.head_after, a.head_token) for a in appositions)
    return next((name for name in (own, *apposed) if name and name.is_proper), own)


def _semantic_class(resolution: Resolution, rows: list[int]) -> str:
    """The commonest known class among the mentions, the earliest among equals."""
    votes: Counter[str] = Counter(resolution.semantic_class[rows].tolist())
    del votes[SemanticClass.UNKNOWN]
    if len(votes) > 1:
        del votes[SemanticClass.OTHERS]
    return max(votes, key=votes.__getitem__, default=SemanticClass.UNKNOWN.value)


def _referents(
    resolution: Resolution,
    rows: list[int],
    mentions: Sequence[result.Mention],
    names: Mapping[int, Name],
    name: Name,
) -> Iterator[tuple[int, Referent]]:
    """Pair the token of each pronoun of an entity with the entity's name."""
    bears_name = [row in names and names[row].words <= name.words for row in rows]
    for row, confidence in zip(rows, _weakest_links(mentions, bears_name), strict=True):
        if resolution.kind[row] == "pronoun":
            yield int(resolution.head[row]), Referent(name, confidence)


def _weakest_links(mentions: Sequence[result.Mention], bears_name: list[bool]) -> list[float]:
    """For each mention, the weakest link on its surest path to a mention that bears the name."""
    strength = [float(flag) for flag in bears_name]
    links = [
        (position, mention.antecedent, mention.confidence)
        for position, mention in enumerate(mentions)
        if mention.antecedent is not None and mention.confidence is not None
    ]
    # The links form a tree, so one pass up and one pass down find every path.
    for later, earlier, confidence in reversed(links):
        strength[earlier] = max(strength[earlier], min(strength[later], confidence))
    for later, earlier, confidence in links:
        strength[later] = max(strength[later], min(strength[earlier], confidence))
    return strength
