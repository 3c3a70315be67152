"""Train the ranker without something that the bundled model had, and score it on dev.

python -m benchmarks.ranker_studies lexicon|genres ONTOGUM GUM

`lexicon` leaves out the induced counts and thesaurus. `genres` leaves out a third of the genres at
a time, from training and from tuning, and scores each document with the model that never saw its
genre.
"""

import argparse
from collections.abc import Collection, Sequence

from benchmarks.corpora import read_examples, score_model
from corefinery.knowledge.lexicon import Lexicon
from corefinery.model import Model, load_model
from corefinery.resolvers.resolution import Example
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings
from corefinery.training import train_model

SETTINGS = ScoreSettings(singletons="drop")
GENRE_FOLDS = 3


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
    bundled, dev = load_model(), read_examples(arguments.source, "dev")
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
    genres, answers = sorted({example.genre for example in dev}), []
    for fold in range(GENRE_FOLDS):
        left_out = genres[fold::GENRE_FOLDS]
        model = train_without(left_out, bundled.lexicon, corpora)
        unseen = [example for example in dev if example.genre in left_out]
        answers += [
            (e.annotation.clusters, model.resolve(e.parse).clusters(e.parse)) for e in unseen
        ]
    print(f"genres left out: {score_clusters(answers, SETTINGS).conll:.1f}")


if __name__ == "__main__":
    main()
