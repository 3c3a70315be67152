"""Hand-built stories that a tiny head can learn."""

from corefinery.core.document import AnnotatedMention, Annotation
from corefinery.core.resolution import Example
from tests.builders import build_parse

FILLER = "Rain/NN/2/nsubj fell/VBD/0/root ././2/punct"


def annotate(parse, *clusters):
    def mention(first, after):
        return AnnotatedMention(int(parse.start[first]), int(parse.end[after - 1]))

    return Annotation(tuple(tuple(mention(*span) for span in cluster) for cluster in clusters))


def story(name, thing, fillers=0):
    parse = build_parse(
        f"{name}/NNP/2/nsubj/B-PERSON bought/VBD/0/root a/DT/4/det {thing}/NN/2/obj ././2/punct",
        "She/PRP/2/nsubj likes/VBZ/0/root it/PRP/2/obj ././2/punct",
        *[FILLER] * fillers,
        f"{name}/NNP/2/nsubj/B-PERSON left/VBD/0/root ././2/punct",
    )
    last = len(parse) - 3
    clusters = [(0, 1), (5, 6), (last, last + 1)], [(2, 4), (7, 8)]
    return Example(name, "", parse, annotate(parse, *clusters))
