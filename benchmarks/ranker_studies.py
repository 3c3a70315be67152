"""Train the ranker without something that the bundled model had, and score it on dev.

python -m benchmarks.ranker_studies lexicon|genres ONTOGUM GUM

`lexicon` leaves out the induced counts and thesaurus. `genres` trains and tunes one model on each
half of the genres, and scores each document with the one that saw its genre and with the other.
"""

import argparse
from collections.abc import Collection, Sequence

from benchmarks.corpora import score_model
from corefinery.core.resolution import Example
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.model import Model, load_model
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings
from corefinery.training.examples import read_examples
from corefinery.training.from_labels import train_model

SETTINGS = ScoreSettings(singletons="drop")


def train_without(
    genres: Collection[str], lexicon: Lexicon, corpora: Sequence[Sequence[Example]]
) -> Model:
    train, dev, auxiliary = ([e for e in part if e.genre not in genres] for part in corpora)
    return train_model(
        train, dev, lexicon, resolver="ranker", parser="", data="", auxiliary=auxiliary
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("study", choices=("lexicon", "genres"))
    options.add_argument("source")
    options.add_argument("auxiliary")
    arguments = options.parse_args()
    bundled, dev = load_model("ranker"), read_examples(arguments.source, "dev")
    corpora = (
        read_examples(arguments.source, "train"),
        dev,
        read_examples(arguments.auxiliary, "train"),
    )
    print(
        f"CoNLL F1 on dev, from the corpus's tokens, sentences and speakers; {SETTINGS.describe()}"
    )
    print(f"bundled model: {score_model(bundled, dev, SETTINGS).conll:.1f}", flush=True)
    if arguments.study == "lexicon":
        model = train_without((), Lexicon.empty(), corpora)
        print(f"no induced knowledge: {score_model(model, dev, SETTINGS).conll:.1f}")
        return
    genres = sorted({example.genre for example in dev})
    halves = (genres[::2], genres[1::2])
    models = [train_without(half, bundled.lexicon, corpora) for half in halves]
    for title, chosen in (("genres left out", models), ("genres seen", models[::-1])):
        answers = (
            (example.annotation.clusters, model.resolve(example.parse).clusters(example.parse))
            for model, half in zip(chosen, halves, strict=True)
            for example in dev
            if example.genre in half
        )
        print(f"{title}: {score_clusters(answers, SETTINGS).conll:.1f}")


if __name__ == "__main__":
    main()
