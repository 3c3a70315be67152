"""Features that tell which of a head's candidate spans is the mention."""

import numpy as np

from corefinery.core.arrays import Ints, count_between
from corefinery.mentions.candidates import Spans
from corefinery.ml.columns import FAR, Columns, gaps, rank_in_group, row_count
from corefinery.resolvers.common.extents import branch, rivals
from corefinery.resolvers.common.tokens import Tokens


def extent_features(tokens: Tokens, spans: Spans) -> Columns:
    parse = tokens.parse
    first, after, head = spans
    last = after - 1
    subtree_first, subtree_after = parse.subtree_bounds
    name_starts, name_ends = parse.entity_bounds
    continues_name = np.append(np.char.startswith(parse.entity, "I-"), False)
    back, ahead = gaps(_string_codes(tokens, first, after), first)
    group = rivals(tokens, spans)
    longer = rank_in_group(group, (after - first).astype(np.float32))
    inside = {
        "commas": parse.xpos == ",",
        "verbs": np.char.startswith(parse.xpos, "VB"),
        "conjunctions": parse.xpos == "CC",
        "prepositions": parse.xpos == "IN",
        "dashes": parse.xpos == ":",
        "quotes": np.isin(parse.xpos, ("``", "''")),
        "appositives": parse.deprel == "appos",
    }
    brackets = [count_between(parse.xpos == tag, first, after) for tag in ("-LRB-", "-RRB-")]
    return {
        "head tag#": tokens.tag[head],
        "head relation#": tokens.relation[head],
        "head name type#": tokens.name_type[head],
        "governor tag#": tokens.tag[tokens.governor[head]],
        "governor relation#": tokens.relation[tokens.governor[head]],
        "governor offset": tokens.governor[head] - head,
        "first tag#": tokens.tag[first],
        "last tag#": tokens.tag[last],
        "last name type#": tokens.name_type[last],
        "tag before#": tokens.beside(tokens.tag, first, -1),
        "second tag before#": tokens.beside(tokens.tag, first, -2),
        "tag after#": tokens.beside(tokens.tag, last, 1),
        "second tag after#": tokens.beside(tokens.tag, last, 2),
        "third tag after#": tokens.beside(tokens.tag, last, 3),
        "name type after#": tokens.beside(tokens.name_type, last, 2),
        "first word#": tokens.function_word[first],
        "word before#": tokens.beside(tokens.function_word, first, -1),
        "word after#": tokens.beside(tokens.function_word, last, 1),
        "second word after#": tokens.beside(tokens.function_word, last, 2),
        "relation after#": tokens.beside(tokens.relation, last, 1),
        "first branch#": branch(tokens, head, first),
        "last branch#": branch(tokens, head, last),
        "branch before#": branch(tokens, head, np.maximum(first - 1, 0)),
        "branch after#": branch(tokens, head, np.minimum(after, len(parse) - 1)),
        "second branch after#": branch(tokens, head, np.minimum(after + 1, len(parse) - 1)),
        "tokens before head": head - first,
        "tokens after head": last - head,
        "cut on the left": first - subtree_first[head],
        "cut on the right": subtree_after[head] - after,
        "to sentence end": parse.sentence_bounds[parse.sentence[head] + 1] - after,
        "starts a name": np.isin(first, name_starts),
        "ends a name": np.isin(after, name_ends),
        "starts inside a name": continues_name[first],
        "ends inside a name": continues_name[after],
        "is a predicate": tokens.dependent("cop")[head] >= 0,
        "is a coordination": group % 2,
        "open brackets": brackets[0] - brackets[1],
        "longer rivals": longer,
        "shorter rivals": np.bincount(group)[group] - 1 - longer,
        "rivals repeated": np.bincount(group, np.minimum(back, ahead) < FAR)[group],
        "to same string": np.minimum(back, ahead),
        **{name: count_between(flags, first, after) for name, flags in inside.items()},
    }


def with_scheme(columns: Columns, *, is_auxiliary: bool) -> Columns:
    """Add which annotation the rows are to follow, since one forest learns from both."""
    return {**columns, "is auxiliary": np.full(row_count(columns), is_auxiliary)}


def _string_codes(tokens: Tokens, first: Ints, after: Ints) -> Ints:
    """Equal for spans of the same words, in any order."""
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(tokens.word_hash)))
    return (sums[after] - sums[first]).astype(np.int64)
