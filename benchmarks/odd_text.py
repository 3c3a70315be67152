"""What odd shapes of text cost to resolve, against prose of as many characters.

python -m benchmarks.odd_text [--characters 20000] [--model M] [--shape NAME]
"""

import argparse
import time

import corefinery
from benchmarks.long_document import long_text

SHAPES = {
    "a phrase, with no marks": "the crate ",
    "names, with no marks": "ann lee the baker ",
    "rules": "=" * 2_000 + "\n",
    "emoji": "\N{GRINNING FACE}",
    "spaced emoji": "\N{GRINNING FACE} ",
    "brackets": "( ",
    "quotation marks": '" ',
    "one word": "a",
    "letters and commas": "a,",
    "spaced letters and commas": "a, ",
    "numbers": "1 2.5 37 ",
    "a list of names": "Ann Lee, ",
    "pronouns": "He saw her. ",
    "short paragraphs": "Yes.\n\n",
    "addresses": "https://example.org/a?b=c&d=e ",
    "base64": "aGVsbG8gd29+bGQ/",
    "Chinese": "他们说。",
}


def seconds_for(resolver: corefinery.Resolver, text: str) -> float:
    start = time.process_time()
    resolver.resolve(text)
    return time.process_time() - start


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--characters", type=int, default=20_000)
    options.add_argument("--model")
    options.add_argument("--shape", choices=SHAPES)
    arguments = options.parse_args()
    resolver, size = corefinery.load(arguments.model), arguments.characters
    for text in ("Ann Lee, a baker, said that she would come.", "ann lee a baker said she would"):
        resolver.resolve(text)
    prose = seconds_for(resolver, long_text("sample", size)[:size])
    print(f"Prose takes {prose:.1f} CPU-seconds.\n\n| Shape | Times prose |\n|---|---|")
    for name in [arguments.shape] if arguments.shape else SHAPES:
        ratio = seconds_for(resolver, (SHAPES[name] * size)[:size]) / prose
        print(f"| {name} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    main()
