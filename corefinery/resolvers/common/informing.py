"""Looks a document's names up in the corpus's counts and the user's facts.

This is the only place where resolving reads either, so a document's answer depends on them only
through the `InformedParse` that comes out.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace

import numpy as np

from corefinery.core.arrays import Labels, is_among
from corefinery.core.parse import Parse
from corefinery.induction.name_evidence import Account, read_accounts
from corefinery.knowledge.classes import SemanticClass, name_class
from corefinery.knowledge.facts import Fact, Facts
from corefinery.knowledge.names import Names, Pronouns, Verdict
from corefinery.mentions.attributes import DEFINITES, Pronoun
from corefinery.mentions.known import Belief, InformedParse
from corefinery.mentions.stated import Stated, find_stated, mend_trees
from corefinery.mentions.words import DETERMINERS, PRONOUNS
from corefinery.resolvers.common import priors

_LABELS = {
    SemanticClass.PERSON: "PERSON",
    SemanticClass.ORGANIZATION: "ORG",
    SemanticClass.LOCATION: "GPE",
    SemanticClass.OTHERS: "PRODUCT",
}
_NEVER_DESCRIBING = "PROPN", "PRON", "VERB", "AUX", "DET", "ADP", "PUNCT"
_MODIFYING = "compound", "nmod:desc", "flat", "amod"
_AFTER_HEAD_NOUN = re.compile(r"\s(?:of|for|in|at|from|to|with|on|that|which|who|based)\s|[(;]")

Places = Mapping[str, Sequence[int]]


def inform(parse: Parse, names: Names | None, facts: Facts | None, *, are_given: bool) -> Parse:
    """The parse, corrected by what is known of its names. If nothing is, the same parse."""
    if isinstance(parse, InformedParse):
        return parse
    stated = list(find_stated(parse, facts)) if facts else []
    if not stated and not names:
        return parse
    parse = mend_trees(parse, stated)
    parse = _relabelled(parse, [(each.first, each.after, each.fact.type) for each in stated])
    beliefs, others = _from_facts(parse, stated, read_accounts(parse))
    if names:
        used, nouns = set(map(PRONOUNS.get, parse.lowered)), place_nouns(parse)
        groups = _join_aliases(others, names)
        beliefs += [_from_corpus(parse, group, names, used, nouns) for group in groups]
    parse = _relabelled(parse, [(a, b, each.type) for each in beliefs for a, b, _ in each.spans])
    columns = {field.name: getattr(parse, field.name) for field in fields(Parse)}
    asked = tuple(sorted({account.bearer.key for account in others}))
    return InformedParse(
        **columns, beliefs=tuple(beliefs), are_mentions_given=are_given, names_asked=asked
    )


def _relabelled(parse: Parse, spans: Iterable[tuple[int, int, SemanticClass | None]]) -> Parse:
    """Give the spans the recogniser's tags of their types, since every model reads those."""
    tags: list[str] = parse.entity.tolist()
    for first, after, kind in spans:
        labels = {tag[2:] for tag in tags[first:after]}
        if kind and (len(labels) > 1 or "" in labels or name_class(labels.pop()) != kind):
            label = _LABELS[kind]
            tags[first:after] = [f"B-{label}", *[f"I-{label}"] * (after - first - 1)]
            # What is left of a longer name would have no beginning.
            while after < len(tags) and tags[after].startswith("I-"):
                tags[after], after = "O", after + 1
    entity: Labels = np.array(tags, dtype=np.str_)
    return parse if np.array_equal(entity, parse.entity) else replace(parse, entity=entity)


def _from_facts(
    parse: Parse, stated: Sequence[Stated], accounts: Sequence[Account]
) -> tuple[list[Belief], list[Account]]:
    """The beliefs that the user has stated, and the accounts of the other names."""
    fact_at = {token: each.fact for each in stated for token in range(each.first, each.after)}
    spans: defaultdict[Fact, list[tuple[int, int]]] = defaultdict(list)
    for first, after, fact in stated:
        spans[fact].append((first, after))
    has_aliases = {
        fact: len({parse.lowered[first] for first, _ in spans[fact]}) > 1 for fact in spans
    }
    others = []
    for account in accounts:
        bearer = account.bearer
        free = [n for n in bearer.names if fact_at.keys().isdisjoint(range(n.first, n.after))]
        full = (fact_at.get(name.after - 1) for name in bearer.names if name.key == bearer.key)
        if owner := next(filter(None, full), None):
            # A short form that the user did not list goes with its full name.
            spans[owner] += [(name.first, name.after) for name in free]
            for short in dict.fromkeys(fact_at.get(name.after - 1) for name in bearer.names):
                if short and short is not owner and _adds_nothing(short, owner):
                    spans[owner] += spans.pop(short, [])
        elif free:
            others.append(replace(account, bearer=replace(bearer, names=free)))
    beliefs = [_stated_belief(parse, f, sorted(own), has_aliases[f]) for f, own in spans.items()]
    return [belief for belief in beliefs if belief.spans], others


def _adds_nothing(short: Fact, full: Fact) -> bool:
    """Whether `Lee` may be `Ann Lee`, where the user has listed both."""
    agrees = short.type in (None, full.type) and short.pronouns in (None, full.pronouns)
    return agrees and not short.aliases and not short.descriptions


def _stated_belief(
    parse: Parse, fact: Fact, spans: list[tuple[int, int]], has_aliases: bool
) -> Belief:
    kind = fact.type
    if kind is None and fact.pronouns in ("he", "she"):
        kind = SemanticClass.PERSON
    elif (
        kind is None and fact.pronouns == "it" and parse.entity_type[spans[0][0]] in ("PERSON", "")
    ):
        kind = SemanticClass.ORGANIZATION
    return Belief(
        tuple((first, after, parse.span_head(first, after)) for first, after in spans),
        kind,
        fact.pronouns,
        dict.fromkeys(filter(None, map(_head_noun, fact.descriptions)), 1.0),
        is_stated=True,
        has_aliases=has_aliases,
    )


def _head_noun(description: str) -> str:
    """`maker`, of `a Detroit maker of cars`."""
    words = re.findall(r"[\w-]+", _AFTER_HEAD_NOUN.split(description.lower())[0])
    return words[-1] if words else ""


def _join_aliases(accounts: Sequence[Account], names: Names) -> list[list[Account]]:
    """Group the names that other documents use for each other, the fullest first."""
    groups = {account.bearer.key: [account] for account in accounts}
    users = Counter(word for key in groups for word in set(key.split()))
    for short in sorted(accounts, key=lambda account: len(account.bearer.key)):
        key = short.bearer.key
        full = names.verdict(key).full_name
        # Where this document has two Clintons, the corpus cannot say which `Clinton` is.
        if full in groups and users[key] <= 2 and _may_be_one(short, groups[full][0]):
            groups[full] += groups.pop(key)
    return list(groups.values())


def _may_be_one(one: Account, other: Account) -> bool:
    return not one.stated_type or one.stated_type == (other.stated_type or other.guessed_type)


def _from_corpus(
    parse: Parse, group: Sequence[Account], names: Names, used: set[Pronoun | None], nouns: Places
) -> Belief:
    own, verdict = group[0], names.verdict(group[0].bearer.key)
    is_enough = verdict.can_overrule or own.guessed_type in (None, verdict.type)
    kind = own.stated_type or (verdict.type if is_enough else None)
    if kind != verdict.type:
        verdict = Verdict()  # The document speaks of another bearer of the name.
    spans = tuple(sorted(name[:3] for account in group for name in account.bearer.names))
    return Belief(
        spans,
        kind,
        _pronouns(own, verdict, used) if kind == SemanticClass.PERSON else None,
        {
            noun: verdict.descriptions[noun]
            for noun in sorted(verdict.descriptions.keys() & nouns.keys())
            if any(_may_describe(parse, token, spans) for token in nouns[noun])
        },
    )


def place_nouns(parse: Parse) -> Places:
    """The tokens of each word that may head a description."""
    places = defaultdict(list)
    is_head = ~is_among(parse.upos, _NEVER_DESCRIBING) & ~is_among(parse.deprel, _MODIFYING)
    for token in np.flatnonzero(is_head).tolist():
        places[parse.lowered[token]].append(token)
    return places


def _may_describe(parse: Parse, noun: int, spans: Sequence[tuple[int, int, int]]) -> bool:
    """Whether a noun comes shortly before a name's first mention, or with `the` soon after any."""
    earlier = bisect_left(spans, (noun,))
    distance = parse.sentence[noun] - parse.sentence[spans[max(earlier - 1, 0)][0]]
    if not earlier:
        return bool(-distance <= priors.DESCRIPTION_LEAD)
    children = parse.children[noun]
    is_definite = any(DETERMINERS.get(parse.lowered[child]) in DEFINITES for child in children)
    is_said_of = parse.deprel[noun] == "appos" or any(parse.deprel[c] == "cop" for c in children)
    return bool(distance <= priors.DESCRIPTION_REACH and is_definite and not is_said_of)


def _pronouns(own: Account, verdict: Verdict, used: set[Pronoun | None]) -> Pronouns | None:
    """The corpus's, unless the document ties others to the name, or never uses these."""
    pronouns = verdict.pronouns
    is_used = pronouns and Pronoun[pronouns.upper()] in used
    return pronouns if is_used and own.pronouns.keys() <= {pronouns} else None
