"""Excerpts of a parsed corpus, stored as a parsed corpus of their own, split into train and dev."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.storage.corpus import list_shards
from corefinery.storage.manifests import make_key
from corefinery.storage.parses import encode_parses
from corefinery.storage.schemas import DOCUMENTS, PARSES, PLACEMENTS
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, obtain
from corefinery.training.excerpts import EXCERPT_WORDS, choose_excerpts, cut_excerpt, excerpt_count

VERSION = 1
"""Raise it whenever the sample changes."""
_HELD_OUT_ONE_IN = 8
_MIN_TEXTS_TO_HOLD_OUT_WHOLE = 40
_EXCERPTS_A_SHARD = 200


def sample_corpus(corpus: Artifact, wanted: int, left_out: Collection[str]) -> Artifact:
    """About `wanted` words, from the texts whose digests are not `left_out`."""
    workspace = current_session().workspace
    shards = list_shards(workspace, corpus)
    words = {
        member.digest: count
        for shard in shards
        for member, count in zip(shard.members, shard.member_words, strict=True)
        if member.digest not in left_out
    }
    chosen = choose_excerpts(words, wanted)
    if len(chosen) < 2:
        raise CorefineryError(
            f"{corpus.source} has too little text to learn from and to check on. Give at least two "
            f"documents besides any corrected ones, or one of {2 * EXCERPT_WORDS:,} words."
        )
    splits = _assign_splits(chosen, by_text=len(words) >= _MIN_TEXTS_TO_HOLD_OUT_WHOLE)
    numbers = defaultdict(list)
    for digest, number in chosen:
        numbers[digest].append(number)
    # By what was chosen, so that a new document outside the sample trains nothing again.
    content = make_key(VERSION, corpus.settings, chosen, [*splits.values()])

    def make() -> dict[str, Any]:
        documents: list[tuple[object, ...]] = []
        placements: list[tuple[str, str]] = []
        files = {}
        waiting: dict[str, Parse] = {}

        def store() -> None:
            key = make_key(list(waiting))
            files[key] = workspace.write_table(PARSES, encode_parses(key, waiting))
            placements.extend((name, key) for name in waiting)
            waiting.clear()

        for shard in shards:
            own = [each.digest for each in shard.members if each.digest in numbers]
            parses = shard.only(own).read_parses(workspace) if own else {}
            for digest, parse in parses.items():
                count = excerpt_count(words[digest])
                for number in numbers[digest]:
                    # A whole text keeps its digest, and so any labels that it has.
                    name = digest if count == 1 else make_key(digest, number, count)
                    waiting[name] = excerpt = cut_excerpt(parse, number, count)
                    size, split = len(excerpt.text.split()), splits[digest, number]
                    documents.append((name, len(documents), name, "", split, "", size))
                    if len(waiting) == _EXCERPTS_A_SHARD:
                        store()
        if waiting:
            store()
        tables = workspace.write_rows({DOCUMENTS: documents, PLACEMENTS: placements})
        return {
            "settings": corpus.settings,
            "tables": tables | {PARSES.name: list(files.values())},
            "details": {"content": content, "shards": list(files)},
        }

    return Artifact(source=corpus.source, **dict(obtain("sample", content, make)))


def _assign_splits(chosen: list[tuple[str, int]], *, by_text: bool) -> dict[tuple[str, int], str]:
    """By a hash, so that no earlier model has trained on what is held out today."""
    draws = {each: int(make_key(each[0] if by_text else each), 16) for each in chosen}
    splits = {each: "train" if draw % _HELD_OUT_ONE_IN else "dev" for each, draw in draws.items()}
    for place, needed in ((0, "train"), (-1, "dev")):
        if needed not in splits.values():
            splits[chosen[place]] = needed
    return splits
