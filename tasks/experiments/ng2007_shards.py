"""Ng's experiment on the workers: extract features into the run's scratch folder, then train."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

import safetensors.numpy
from numpy.typing import NDArray

from corefinery.experiments.ng2007.design import Induction, System
from corefinery.experiments.ng2007.results import Outcome, Row, spot_check_rows
from corefinery.experiments.ng2007.settings import Ng2007Settings
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.resolvers.common.labelled import LabelKnowledge
from corefinery.resolvers.tree import training
from corefinery.resolvers.tree.instances import Instances
from corefinery.resolvers.tree.training import Block, Labelled, Trial
from corefinery.storage.corpus import read_examples
from corefinery.storage.manifests import Manifest, StoredFile
from corefinery.tasks.models import read_lexicon
from corefinery.tasks.runtime.guard import Job


@dataclass(frozen=True)
class Setup:
    annotated: Manifest
    settings: Ng2007Settings
    scratch: str


class Extracted(NamedTuple):
    features: tuple[str, ...]
    halves: list[StoredFile]
    """The instances of the half that trains, and of the counted half if a system needs them."""
    trials: dict[str, list[StoredFile]]
    """Each held-out document's blocks, by id."""
    spot_checks: list[Row]


def extract_features(
    job: Job,
    setup: Setup,
    stored_lexicon: Manifest,
    induction: Induction,
    features: tuple[str, ...],
    both_halves: bool,
) -> Extracted:
    lexicon = induction.apply_rule(read_lexicon(job.workspace, stored_lexicon))
    halves = training.halve(read_examples(job.workspace, setup.annotated, "train"))

    def labelled(half: int) -> Iterator[Labelled]:
        return (Labelled.of(example, lexicon, setup.settings.match) for example in halves[half])

    def store(**arrays: NDArray[Any]) -> StoredFile:
        path = f"{setup.scratch}/{uuid4().hex}.safetensors"
        return job.workspace.write_file(path, safetensors.numpy.save(arrays))

    def store_instances(half: int, knowledge: LabelKnowledge) -> StoredFile:
        found = training.collect_instances(labelled(half), knowledge, features)
        return store(values=found.values, coreferent=found.coreferent, totals=found.totals)

    knowledge = training.count_labels(labelled(1))
    instances = [store_instances(0, knowledge)]
    if both_halves:
        # The counted half never sees the counts, which hold its own labels.
        instances.append(store_instances(1, LabelKnowledge.sum([])))
    trials = {
        example.id: [
            store(**block._asdict())
            for block in Trial.of(example, lexicon, knowledge, features).blocks
        ]
        for split in {"dev", setup.settings.split}
        for example in read_examples(job.workspace, setup.annotated, split)
    }
    return Extracted(
        features, instances, trials, list(spot_check_rows(lexicon, knowledge.anaphoricity))
    )


def train_system(job: Job, setup: Setup, system: System, extracted: Extracted) -> Outcome:
    def load(file: StoredFile) -> dict[str, NDArray[Any]]:
        return safetensors.numpy.load(job.workspace.read_file(file))

    def trials(split: str) -> Iterator[tuple[str, Trial]]:
        for example in read_examples(job.workspace, setup.annotated, split):
            mentions = describe_mentions(
                example.parse, *noun_phrases(example.parse), Lexicon.empty()
            )
            blocks = [Block(**load(file)) for file in extracted.trials[example.id]]
            yield (
                example.id,
                Trial(mentions, example.annotation.clusters, extracted.features, blocks),
            )

    halves = extracted.halves if system.uses_both_halves else extracted.halves[:1]
    instances = Instances.merge(
        (Instances(extracted.features, **load(file)) for file in halves), system.features
    )
    scoring = setup.settings.scoring()
    tree, pruning = training.learn_tree(instances, [trial for _, trial in trials("dev")], scoring)
    counts = {id: trial.count(tree, scoring) for id, trial in trials(setup.settings.split)}
    return Outcome(tree, pruning, counts)
