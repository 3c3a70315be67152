"""Builds the public result from a parse, its linked mentions and its appositions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from corefinery.core import result
from corefinery.core.apposition import Apposition
from corefinery.core.arrays import Labels
from corefinery.core.parse import Parse
from corefinery.core.resolution import Quotation, Resolution
from corefinery.entities.descriptions import expand_mentions
from corefinery.entities.name_choice import choose_name
from corefinery.entities.naming import Name, name_in
from corefinery.entities.pronouns import replace_pronouns
from corefinery.entities.referents import Reference, find_references
from corefinery.entities.tokens import Tokens
from corefinery.knowledge.classes import SemanticClass, name_class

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
    # Naming reads titles itself, as parts of their mentions.
    untitled = [each for each in appositions if each.kind != "title"]
    appositions_of = _appositions_by_row(tokens, resolution, untitled)
    clusters = []
    references: list[Reference] = []
    groups = [rows for rows in resolution.groups if len(rows) > 1 or singletons]
    for entity, rows in enumerate(groups):
        names = [_mention_name(tokens, resolution, row, appositions_of[row]) for row in rows]
        chosen = choose_name(tokens, list(filter(None, names)))
        name = tokens.line(chosen.first, chosen.after) if chosen else None
        cluster = result.Cluster(
            mentions=_mentions(parse, resolution, rows),
            name=name,
            semantic_class=_semantic_class(tokens, resolution.semantic_class[rows], names),
            descriptions=_descriptions(tokens, (appositions_of[row] for row in rows), name),
        )
        clusters.append(cluster)
        if chosen:
            references += find_references(resolution, entity, rows, names, chosen)
    return result.Result(
        id=id,
        text=parse.text,
        clusters=tuple(clusters),
        appositions=describe_appositions(parse, appositions),
        quotes=_quotes(parse, resolution.quotations, groups),
        replacements=replace_pronouns(tokens, references),
        expansions=expand_mentions(tokens, references, untitled),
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
            kind=apposition.kind,
        )
        for apposition in appositions
    )


def _quotes(
    parse: Parse, quotations: Sequence[Quotation], groups: list[list[int]]
) -> tuple[result.Quote, ...]:
    entities = {row: entity for entity, rows in enumerate(groups) for row in rows}
    return tuple(
        result.Quote(
            start=quotation.start,
            end=quotation.end,
            speaker=None if quotation.speaker is None else _phrase(parse, *quotation.speaker),
            entity=None if quotation.mention is None else entities.get(quotation.mention),
            confidence=quotation.confidence,
        )
        for quotation in quotations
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
            own = [a for a in by_head[head] if all(_covers(a, c) for c in conjuncts)]
            # In "the buyer, Acme, a toy maker", the second apposition hangs from the name.
            chained = (b for a in own if a.head_token != head for b in by_head[a.head_token])
            by_row[row] = list(dict.fromkeys([*own, *chained]))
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


def _semantic_class(tokens: Tokens, classes: Labels, names: list[Name | None]) -> str:
    """The commonest known class among the mentions, the earliest among equals."""
    votes: Counter[str] = Counter()
    for own_class, name in zip(classes.tolist(), names, strict=True):
        # In "the buyer, Acme", the name knows better than the noun.
        is_apposed = name and name.is_proper and tokens.relation(name.head) == "appos"
        entity_type = tokens.entity[name.head][2:] if name and is_apposed else ""
        votes[name_class(entity_type).value if entity_type else own_class] += 1
    del votes[SemanticClass.UNKNOWN]
    if len(votes) > 1:
        del votes[SemanticClass.OTHERS]
    return max(votes, key=votes.__getitem__, default=SemanticClass.UNKNOWN.value)


def _descriptions(
    tokens: Tokens, appositions: Iterable[list[Apposition]], name: str | None
) -> tuple[str, ...]:
    texts = (tokens.line(a.attribute_first, a.attribute_after) for a in chain(*appositions))
    return tuple(text for text in dict.fromkeys(texts) if text != name)
