"""Accuracy on WinoBias (Zhao et al., 2018), from raw text, by stereotype and sentence type.

python -m benchmarks.winobias FILE [--model M]

FILE is JSONL with `text`, `stereotype`, `type`, and one cluster of character spans in `clusters`.
An answer is right if the first pronoun's cluster holds the marked occupation and no other noun.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import corefinery


def is_right(result: corefinery.Result, marked: list[list[int]]) -> bool:
    by_length = sorted(marked, key=lambda span: span[0] - span[1])
    (start, end), pronoun = by_length[0], min(by_length[1:])
    cluster = next((c for c in result.clusters if any(m.start == pronoun[0] for m in c)), ())
    nouns = [mention.head.start for mention in cluster if mention.kind != "pronoun"]
    return bool(nouns) and all(start <= head < end for head in nouns)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("--model")
    arguments = options.parse_args()
    rows = [json.loads(line) for line in arguments.file.read_text("utf-8").splitlines()]
    results = corefinery.load(arguments.model).pipe(row["text"] for row in rows)
    outcomes = defaultdict(list)
    for row, result in zip(rows, results, strict=True):
        outcomes[row["type"], row["stereotype"]].append(is_right(result, row["clusters"][0]))
    for (kind, stereotype), own in sorted(outcomes.items()):
        print(f"type {kind}, {stereotype}-stereotypical: {sum(own) / len(own):.1%} of {len(own)}")


if __name__ == "__main__":
    main()
