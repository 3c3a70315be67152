from corefinery.training.transcripts.utterance import Pair, from_iob, roles_of, snap, to_iob

TREE = {(0, 4): "VP", (1, 4): "NP", (1, 3): "NP", (3, 4): "NP"}
PAIR = Pair(head=(3, 4), attribute=(1, 3))


def test_iob_keeps_the_outermost_spans():
    tags = to_iob({(1, 3): "ATTR", (2, 3): "HEAD", (3, 4): "HEAD"}, 5)
    assert tags == ["O", "B-ATTR", "I-ATTR", "B-HEAD", "O"]
    assert from_iob(tags) == roles_of([PAIR])


def test_labels_snap_to_the_closest_boundaries_then_length():
    assert snap(roles_of([PAIR]), TREE) == roles_of([PAIR])
    assert snap({(2, 4): "HEAD"}, {(0, 4): "NP", (1, 3): "NP"}) == {(1, 3): "HEAD"}
