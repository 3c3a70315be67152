"""What counts as prose in Markdown, MDX and HTML, and where it lies in the source."""

import random
import re

import numpy as np
import pytest

from corefinery.core.document import Document, Span, Turn
from corefinery.core.markup import guess_markup
from corefinery.parsing.markup.extraction import extract_prose, plain_document


def paragraphs(source, markup):
    text = extract_prose(source, markup).text
    return [" ".join(block.split()) for block in re.split(r"\n\r?\n", text) if block.strip()]


PAGE = """<!DOCTYPE html><html><head><title>Our crew</title>
<style>p::after { content: "he" }</style><script>if (a < b) { it = "</p>" }</script></head>
<body><nav><a href="/">Home</a><nav>More</nav> links</nav><!-- she left -->
<h1 title="her > him">Zoë&rsquo;s team</h1>
<p>She joined <a href="/its">AT&amp;T</a>

   in <b>M</b>ay<sup>[1]</sup>, see https://example.org/her.<img alt="her dog">
<ul><li>One<li>Two &bogus; 1 < 2</ul><table><tr><td>Left<td>Right</table>
<pre>for it in items</pre><p>Call <code>it.<b>next</b>()</code> twice<br>today.</p><![endif]>"""

GUIDE = """---
title: Her guide
---
# Zoë's team {#team}
She joined **AT&amp;T** 😀
in [May](https://example.org/her "his title")\\*, see <https://a.b/it> or ann@a.org.

```python
for it in client.items():
```

    it = 1

- One ![her dog](dog.png)
  - [x] Two[^1]

> Call `it()` <span title="he">twice</span> {{ page.its }}
> <div>
> today<script>it</script>
> </div>

| Left | Right |
|---|---|

---
Not front matter
---

[^1]: A note.

[ref]: https://example.org/his
"""

COMPONENTS = """import Tabs from './it'

export const meta = {
  title: "her",

  by: "him",
}

<Tabs items={[{a: "he"}]}
      {...rest}>
    <Tab title="she > he">
        Ann <Badge>left</Badge> at {time.its}. {/* he did */}

        ```js
        for (it of x) {
        ```
    </Tab>
</Tabs>

We import `{` too.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("source", "markup", "expected"),
    [
        (
            PAGE,
            "html",
            "Our crew|Zoë’s team|She joined AT&T in May , see .|One|Two &bogus; 1 < 2|Left|Right"
            "|Call twice today.",
        ),
        (
            GUIDE,
            "markdown",
            "Zoë's team|She joined AT&T 😀 in May*, see or .|One|Two|Call twice|today|Left|Right"
            "|Not front matter|A note.",
        ),
        (COMPONENTS, "mdx", "Ann left at .|We import too."),
        ("+++\nby = 'him'\n+++\nAn open <code> tag.\n\nMore.", "markdown", "An open|More."),
        ("Ann left.\n\nShe ran <b>home</b> if a <b", "html", "Ann left.|She ran home if a <b"),
        ("<script>it</script>", "html", ""),
        ("<p><ruby>Ann<rt>an</ruby> left.</p>", "html", "Ann left."),
        ("See a.org/her, ~/his (/it/a) and/or he/she.", "markdown", "See , ( ) and/or he/she."),
    ],
    ids=range(8),
)
def test_only_prose_is_read(source, markup, expected, mark, line_end):
    assert "|".join(paragraphs(mark + source.replace("\n", line_end), markup)) == expected


@pytest.mark.parametrize("markup", ["html", "markdown", "mdx"])
def test_the_words_of_any_text_lie_where_they_are_said_to(markup):
    generator = random.Random(markup)
    pieces = re.findall(r"\w+|\s+|</?\w+>|.", PAGE + GUIDE + COMPONENTS) + ["[[", "]]", "\0"] * 5
    for _ in range(300):
        source = "".join(generator.choices(pieces, k=generator.randrange(60)))
        prose = extract_prose(source, markup)
        letters = np.array([m.start() for m in re.finditer("[a-zë😀]", prose.text)], np.int64)
        start, end = prose.to_source(letters, letters + 1)
        assert [source[a:b] for a, b in zip(start, end, strict=True)] == [
            prose.text[at] for at in letters
        ]
        assert np.array_equal(prose.from_source(start, end), (letters, letters + 1))


def test_given_tokens_turns_and_breaks_follow_the_prose():
    source = "<p>AT&amp;T won</p><p>Yes</p>"
    tokens = ((Span(3, 11), Span(12, 15)), (Span(22, 25),))
    document = Document("", source, tokens, (Turn(0, 19, "Ann"),), (12,), markup="html")
    plain = plain_document(document, extract_prose(source, "html"))
    assert [plain.text[a:b] for each in plain.sentences for a, b in each] == ["AT&T", "won", "Yes"]
    assert plain.text[slice(*plain.turns[0][:2])].strip() == "AT&T won"
    assert plain.breaks == (5,)


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        ("<p>Ann left.</p>", "html"),
        ("<!doctype html><p>Ann left.", "html"),
        ("Ann <A HREF='x'>left</A>.", "html"),
        ("<p>Type **this** or `that`.</p>", "html"),
        ("See [the guide](https://example.org).", "markdown"),
        ("**Ann Bell** left <b>early</b>.", "markdown"),
        ("# Notes\nAnn left.", "markdown"),
        ("Run:\r\n```sh\r\n    ls\r\n```\r\n", "markdown"),
        ("Acme <ACM> said 1 < 2 and 3 > 2, in <p> form.", "plain"),
        ("He said f**k and s**t. It cost 2*3 [sic](he said).", "plain"),
        ("``It is `fine' here,'' he said. `Yes,' she said, `it is.'", "plain"),
        ("The `ohi`a tree grows there.", "plain"),
        ("A **bold** claim.\n\n    An indented paragraph.", "plain"),
    ],
)
def test_only_clear_markup_is_guessed(text, markup):
    assert guess_markup(text) == markup
