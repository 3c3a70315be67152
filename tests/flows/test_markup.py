"""Markdown, HTML, subtitles and damaged records through the pipeline, in one run."""

import json

from corefinery import open_tables
from corefinery.flows import resolve_flow

PAGES = {
    "a.html": '<p title="she">AT&amp;T hired <b>Mary</b> Lowell.</p><p>She said, "I am glad."</p>',
    "b.md": "# News\n**Mary Lowell** left [AT&T](/her) too. She is ill.\n```\nfor her in it:\n```",
}
SUBTITLES = "1\n00:00:01,000 --> 00:00:02,500\nANN: Hello.\n"
DAMAGED = [
    {"speakers": [{"start": 0, "end": 9, "speaker": "Ann \ud83d"}]},
    {"genre": "x\ud800"},
    {"tags": {"a": ["\udc80"]}},
]


def test_tables_hold_the_proses_words_at_the_sources_offsets(execution, tmp_path):
    (corpus := tmp_path / "pages").mkdir()
    for name, text in PAGES.items():
        (corpus / name).write_text(text)
    (corpus / "c.srt").write_text(SUBTITLES)
    lines = (json.dumps({"text": "Tom left. He ran.", **fields}) for fields in DAMAGED)
    (corpus / "d.jsonl").write_text("\n".join(lines))
    workspace = str(tmp_path / "workspace")
    resolve_flow(str(corpus), model="ranker", workspace=workspace, execution=execution)

    def rows(query):
        return open_tables(workspace).sql(query).fetchall()

    assert dict(rows("SELECT document_id, text FROM documents")) == PAGES | {"c": "Hello."}
    assert rows("SELECT cues FROM metadata WHERE document_id = 'c'") == [
        ([{"start": 0, "end": 6, "begins": 1, "ends": 2.5}],)
    ]
    assert sorted(rows("SELECT document_id, stage FROM failures")) == [
        (f"d:{number}", "read") for number in (1, 2, 3)
    ]
    words = rows("SELECT string_agg(word, ' ' ORDER BY token) FROM tokens GROUP BY document_id")
    assert sorted(words) == [
        ('AT&T hired Mary Lowell . She said , " I am glad . "',),
        ("Hello .",),
        ("News Mary Lowell left AT&T too . She is ill .",),
    ]
    mentions = rows('SELECT document_id, start, "end", text FROM mentions')
    assert all(PAGES[name][start:end] == text for name, start, end, text in mentions)
    assert {"Mary</b> Lowell", "She"} <= {text for *_, text in mentions}
    assert rows("SELECT name FROM entities") == [("Mary Lowell",)] * 2
