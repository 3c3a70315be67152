from html import escape

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from corefinery.tasks.runtime.reporting import markdown_table

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(st.text("ab <>[]()!*_`|#&;:/~\n-", min_size=1))
@example("![x](http://127.0.0.1/x.png) <img src=x> | **bold** &lt;ACME>\n# Heading")
def test_corpus_text_stays_text_in_one_cell(text):
    html = MARKDOWN.render(markdown_table(["Example", "Next"], [[text, "end"]]))
    html = html.replace("\N{WORD JOINER}", "")
    assert f"<td>{escape(' '.join(text.split()))}</td>\n<td>end</td>" in html
