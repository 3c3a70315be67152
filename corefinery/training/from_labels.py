"""Training a model of any kind from labelled documents."""

from collections.abc import Sequence

from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example, has_singletons
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.model import Model, ModelInfo
from corefinery.resolvers.registry import RESOLVERS, ResolverName

MIN_DOCUMENTS = 2
"""What labels teach is counted on some documents and learned from on others."""


def train_model(
    train: Sequence[Example],
    dev: Sequence[Example],
    lexicon: Lexicon,
    *,
    resolver: ResolverName,
    parser: str,
    data: str,
    auxiliary: Sequence[Example] = (),
    **options: object,
) -> Model:
    """Learn from `train` and tune on `dev`.

    `auxiliary` is a second annotation, with every mention and its entity type, from which the
    ranker and the neural resolver learn extents and types. `options` go to the trainer.
    """
    train = [example for example in train if len(example.parse)]
    linked = sum(any(len(c) > 1 for c in example.annotation.clusters) for example in train)
    if linked < MIN_DOCUMENTS:
        raise CorefineryError(
            f"{data}: training needs at least {MIN_DOCUMENTS} documents with coreference links in "
            f"the train split, and there are {linked}. Add annotated documents."
        )
    linker = RESOLVERS[resolver].train(train, dev, lexicon, auxiliary, **options)
    info = ModelInfo(resolver=resolver, parser=parser, data=data, singletons=has_singletons(train))
    return Model(info, lexicon, linker)
