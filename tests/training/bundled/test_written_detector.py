from dataclasses import replace

from corefinery.appositions.written.detector import WrittenDetector
from corefinery.core.document import (
    AnnotatedApposition,
    AnnotatedMention,
    Annotation,
    Span,
)
from corefinery.training.bundled.written_detector import build_detector
from tests.appositions.test_detect import phrases
from tests.builders import build_parse


def test_training_learns_the_labels_and_survives_saving(tmp_path):
    apposed = build_parse(
        "Ann/NNP/6/nsubj/B-PERSON ,/,/4/punct a/DT/4/det chemist/NN/1/appos ,/,/4/punct "
        "left/VBD/0/root"
    )
    listed = build_parse(
        "Ann/NNP/6/nsubj/B-PERSON ,/,/3/punct Bob/NNP/1/conj/B-PERSON and/CC/5/cc "
        "Eve/NNP/1/conj/B-PERSON left/VBD/0/root"
    )
    head, attribute = Span(0, 3), Span(6, 15)
    labels = Annotation(((AnnotatedMention(*head), AnnotatedMention(*attribute)),))
    linked = replace(labels, appositions=(AnnotatedApposition(head, attribute),))
    separate = Annotation(((AnnotatedMention(0, 3),), (AnnotatedMention(6, 9),)))
    build_detector([(apposed, linked), (listed, separate)] * 40, [apposed]).save(tmp_path)
    detector = WrittenDetector.load(tmp_path)
    assert phrases(apposed, detector.find(apposed)) == [("Ann", "a chemist")]
    assert detector.find(listed) == []
    assert detector.lexicon.counts(["chemist"]).sum() == 1
