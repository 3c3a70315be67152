import pytest

from corefinery.core.document import Record
from corefinery.core.resolution import Example
from corefinery.formats.splits import read_annotated
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings


@pytest.fixture(scope="session")
def sample_examples():
    """The sample's annotated stories, parsed."""
    records = [record for record in read_annotated("sample") if isinstance(record, Record)]
    parses = load_parser(ParserSettings()).parse(record.document for record in records)
    return [
        Example(record.document.id, "", parse, record.annotation)
        for record, parse in zip(records, parses, strict=True)
    ]
