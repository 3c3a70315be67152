"""Markdown and HTML through the pipeline."""

from corefinery import open_tables
from corefinery.flows import resolve_flow

PAGES = {
    "a.html": '<p title="she">AT&amp;T hired <b>Mary</b> Lowell.</p><p>She said, "I am glad."</p>',
    "b.md": "# News\n**Mary Lowell** left [AT&T](/her) too. She is ill.\n```\nfor her in it:\n```",
}


def test_tables_hold_the_proses_words_at_the_sources_offsets(execution, tmp_path):
    (corpus := tmp_path / "pages").mkdir()
    for name, text in PAGES.items():
        (corpus / name).write_text(text)
    workspace = str(tmp_path / "workspace")
    resolve_flow(str(corpus), model="ranker", workspace=workspace, execution=execution)

    def rows(query):
        return open_tables(workspace).sql(query).fetchall()

    assert dict(rows("SELECT document_id, text FROM documents")) == PAGES
    words = rows("SELECT string_agg(word, ' ' ORDER BY token) FROM tokens GROUP BY document_id")
    assert sorted(words) == [
        ('AT&T hired Mary Lowell . She said , " I am glad . "',),
        ("News Mary Lowell left AT&T too . She is ill .",),
    ]
    mentions = rows('SELECT document_id, start, "end", text FROM mentions')
    assert all(PAGES[name][start:end] == text for name, start, end, text in mentions)
    assert {"Mary</b> Lowell", "She"} <= {text for *_, text in mentions}
    assert rows("SELECT name FROM entities") == [("Mary Lowell",)] * 2
