from corefinery.formats.recognition import load_reader
from corefinery.formats.registry import COMPANION_SUFFIXES, READERS, SIGNATURES, SUFFIXES


def test_every_format_that_is_named_has_a_reader():
    assert {*filter(None, SUFFIXES.values()), *SIGNATURES, *COMPANION_SUFFIXES} <= READERS.keys()
    assert all(callable(load_reader(name)) for name in READERS)
