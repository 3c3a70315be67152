"""How a file or a row comes to be read as Markdown or HTML."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corefinery.core.errors import CorefineryError
from corefinery.formats.options import ReadOptions
from corefinery.formats.reading import read_source
from corefinery.formats.writers.files import open_writer

HTML = "<p>Zoë left.</p>"


def documents(source, **options):
    return [record.document for record in read_source(str(source), ReadOptions(**options))]


def test_a_suffix_names_the_markup_and_stays_in_the_id(tmp_path):
    for name in ("a.md", "a.MARKDOWN", "a.mdx", "a.html", "a.htm", "a.txt", "b"):
        (tmp_path / name).write_text(HTML, encoding="utf-8-sig")
    assert {d.id: d.markup for d in documents(tmp_path) if d.text == HTML} == {
        "a.md": "markdown",
        "a.MARKDOWN": "markdown",
        "a.mdx": "mdx",
        "a.html": "html",
        "a.htm": "html",
        "a": "plain",
        "b": "html",
    }
    assert {d.markup for d in documents(tmp_path, format="markdown")} == {"markdown"}
    assert {d.markup for d in documents(tmp_path, format="text")} == {"plain"}


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "parquet"])
@pytest.mark.parametrize(
    ("chosen", "expected"),
    [(None, ["html", "plain"]), ("markdown", ["markdown"] * 2), ("plain", ["plain"] * 2)],
)
def test_for_a_table_the_format_is_its_text_columns(suffix, chosen, expected, tmp_path):
    path, texts = tmp_path / f"pages.{suffix}", [HTML, "Ivo stayed."]
    if suffix == "parquet":
        pq.write_table(pa.table({"text": texts}), path)
    else:
        lines = [json.dumps({"text": t}) for t in texts] if suffix == "jsonl" else ["text", *texts]
        path.write_text("\n".join(lines), encoding="utf-8")
    found = documents(path, format=chosen)
    assert [(d.text, d.markup) for d in found] == list(zip(texts, expected, strict=True))


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_converting_keeps_the_markup(suffix, tmp_path):
    (tmp_path / "a.mdx").write_text("Ivo stayed.")
    [record] = read_source(str(tmp_path / "a.mdx"))
    with open_writer(tmp_path / f"out{suffix}") as writer:
        writer.write(record)
    [again] = read_source(str(tmp_path / f"out{suffix}"))
    assert (again.document, again.metadata) == (record.document, {})


@pytest.mark.parametrize("saved_as", ["cp1252", "utf-8"])
def test_a_page_may_declare_its_encoding(saved_as, tmp_path):
    text = '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">Zoë’s'
    (tmp_path / "a.html").write_text(text, encoding=saved_as)
    assert documents(tmp_path)[0].text == text


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.pdf", b"%PDF-1.7\n", "PDF"),
        ("download", b"%PDF-1.7\n", "PDF"),
        ("a.DOCX", b"PK\x03\x04\0\0", "Word"),
        ("a.doc", b"\xd0\xcf\x11\xe0", "Word"),
        ("a.txt", b"{\\rtf1 Hi}", "Word"),
    ],
)
def test_pdf_and_word_files_are_to_be_converted_first(name, content, kind, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CorefineryError, match=f"is a {kind} file.*convert it to text"):
        list(read_source(str(tmp_path / name)))
