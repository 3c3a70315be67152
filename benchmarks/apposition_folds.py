"""The apposition detectors, cross-validated by document over the train and dev splits.

    python -m benchmarks.apposition_folds gum appositions.jsonl text.jsonl [--model M]

The bundled ones have learned from the train split, so each fold trains its own, and takes the
threshold that is best on the other folds. The arguments are those of the commands that rebuild
them. The encoder is the model's own, which has learned the train split's mentions and links.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from benchmarks.apposition_scores import FOLDS, THRESHOLDS, Trial, cross_validate
from benchmarks.appositions import Finder, network_finder, pair_trial
from benchmarks.spoken_appositions import span_trial, write_out
from corefinery.appositions.detect import bundled_detector
from corefinery.core.resolution import Example
from corefinery.resolvers.model import load_model
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.training.appositions import train_phrase_stage, train_written_detector
from corefinery.training.bundled.apposition_network import encode, learn_gold, learn_model_labels
from corefinery.training.bundled.written_detector import teach
from corefinery.training.examples import parse_corpus, read_examples
from corefinery.training.labelling import as_neural
from corefinery.training.transcripts.reference import speak_split


def fold_finders(
    resolver: NeuralResolver, examples: Sequence[Example], labelled: str, text: str
) -> Iterator[tuple[Finder, Finder]]:
    """The network and the forests, for each fold."""
    texts = [*chain(*encode(resolver, read_examples(labelled, "train"), knows_titles=True))]
    start = learn_model_labels(texts)
    taught = list(teach(replace(resolver, appositions=start), parse_corpus(text)))
    gold = list(encode(resolver, examples, knows_titles=False))
    for fold in range(FOLDS):
        others = [number for number in range(len(examples)) if number % FOLDS != fold]
        network = learn_gold(start, [each for number in others for each in gold[number]], texts)
        stage = train_phrase_stage([(examples[n].parse, examples[n].annotation) for n in others])
        forests = train_written_detector(stage, bundled_detector().lexicon, taught)
        yield (
            network_finder(replace(resolver, appositions=network)),
            partial(forests.find, min_confidence=THRESHOLDS[0]),
        )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for name in ("gold", "appositions", "text"):
        options.add_argument(name)
    options.add_argument("--model")
    arguments = options.parse_args()
    splits = [partial(read_examples, arguments.gold, split) for split in ("train", "dev")]
    examples = [each for read in splits for each in read(raw=True)]
    spoken = speak_split([each for read in splits for each in read(keep_trees=True)])
    resolver = as_neural(load_model(arguments.model))
    finders = list(fold_finders(resolver, examples, arguments.appositions, arguments.text))
    trials: defaultdict[str, list[Trial]] = defaultdict(list)
    for number, example in enumerate(examples):
        network, forests = finders[number % FOLDS]
        said = spoken.get(example.id, ())
        trials["network"].append(pair_trial(example, network))
        trials["forests"].append(pair_trial(example, forests))
        trials["network, speech"].append(span_trial(example.id, said, write_out(said), network))
    for name, own in trials.items():
        print(f"{name}: {cross_validate(own)}")


if __name__ == "__main__":
    main()
