"""Training a model of any kind."""

from collections.abc import Sequence

from corefinery.core.errors import CorefineryError
from corefinery.core.resolution import Example, has_singletons
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.model import Linker, Model, ModelInfo, ResolverName
from corefinery.resolvers.neural.plan import HeadTraining
from corefinery.resolvers.ranker.training import train_ranker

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
    head: HeadTraining | None = None,
) -> Model:
    """Learn from `train` and tune on `dev`.

    `auxiliary` is a second annotation, with every mention and its entity type, from which the
    ranker and the neural resolver learn extents and types. The latter needs `head`.
    """
    train = [example for example in train if len(example.parse)]
    linked = sum(any(len(c) > 1 for c in example.annotation.clusters) for example in train)
    if linked < MIN_DOCUMENTS:
        raise CorefineryError(
            f"{data}: training needs at least {MIN_DOCUMENTS} documents with coreference links in "
            f"the train split, and there are {linked}. Add annotated documents."
        )
    linker: Linker
    if resolver == "tree":
        from corefinery.resolvers.tree.resolver import TreeResolver

        linker = TreeResolver.train(train, dev, lexicon)
    elif resolver == "neural":
        from corefinery.resolvers.neural.training import train_neural

        assert head is not None
        linker = train_neural(train, dev, lexicon, auxiliary, head)
        if head.plan.start:
            data = f"{data}, after {head.plan.start.info.data}"
    else:
        linker = train_ranker(train, dev, lexicon, auxiliary)
    info = ModelInfo(resolver=resolver, parser=parser, data=data, singletons=has_singletons(train))
    return Model(info, lexicon, linker)
