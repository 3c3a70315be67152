"""Read and parse a source without a workspace, for builds and benchmarks."""

from collections.abc import Iterable, Iterator

from corefinery import data
from corefinery.core.document import Document, Record, Split
from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.model_files import digest_files
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.formats.readers.plain import parse_brackets
from corefinery.formats.reading import read_source
from corefinery.formats.splits import read_annotated
from corefinery.parsing.parser import Parser
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings

PASSAGES = data.FOLDER / "passages"


def parse_all(documents: Iterable[Document], *, keep_trees: bool = False) -> list[Parse]:
    """Parse with the default parser. A failure would bias a model or a score, so it is an error."""
    parses = []
    for parse in load_parser(ParserSettings(keep_trees=keep_trees)).parse(documents):
        if isinstance(parse, Failure):
            raise CorefineryError(f"{parse.document_id}: {parse.reason}")
        parses.append(parse)
    return parses


def read_examples(
    source: str, split: Split, *, raw: bool = False, keep_trees: bool = False
) -> list[Example]:
    """Parse one split of an annotated source.

    With `raw`, the parser gets the text alone. With `keep_trees`, it adds only the names.
    """
    records = [r for r in read_annotated(source) if isinstance(r, Record) and r.split == split]
    documents = [Document(r.document.id, r.document.text) if raw else r.to_parse for r in records]
    return [
        Example(record.document.id, record.document.genre, parse, record.annotation)
        for record, parse in zip(records, parse_all(documents, keep_trees=keep_trees), strict=True)
        if record.annotation
    ]


def parse_corpus(source: str) -> Iterator[Parse]:
    """Parse each distinct text once."""
    documents = {
        r.document.digest(): r.document for r in read_source(source) if isinstance(r, Record)
    }
    outcomes = load_parser(ParserSettings()).parse(documents.values())
    return (parse for parse in outcomes if isinstance(parse, Parse))


def read_passages(parser: Parser) -> list[Example]:
    """The bundled model-labelled passages, each with the kind of difficulty as its genre."""
    examples = []
    for path in sorted(PASSAGES.glob("*.brackets")):
        texts, annotations = zip(
            *map(parse_brackets, path.read_text("utf-8").splitlines()), strict=True
        )
        parses = parser.parse(Document("", text) for text in texts)
        for number, (parse, annotation) in enumerate(zip(parses, annotations, strict=True)):
            if isinstance(parse, Parse):
                examples.append(Example(f"{path.stem}/{number}", path.stem, parse, annotation))
    return examples


def passages_fingerprint() -> str:
    return digest_files(PASSAGES, PASSAGES.glob("*.brackets"))
