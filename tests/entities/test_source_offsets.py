"""Results for Markdown and HTML: offsets into the source, and edits that touch nothing else."""

import random
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

import corefinery
from corefinery import Input, Replacement, Result
from corefinery.core.document import Document
from corefinery.entities.source_offsets import in_source
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.parser import Parser
from corefinery.storage.parses import decode_parses, encode_parses

NAMES = [
    "Ann", "AT&T", "R&amp;D", "<b>X</b>", "*NSYNC", "Yahoo!", "1. FC Köln", "a|b", "_why_",
    "[x](y)", "# 9", "`c`", "A\\B", "- 1", "{x}", "~~y~~", "😀", "</p>",
]  # fmt: skip
# `he` is prose, and `she` never may be edited.
SHARED = [
    "he",
    "he",
    "Zoë",
    "😀",
    "&amp;",
    "https://a.org/she",
    "she@a.org",
    "<b title='she'>he</b>",
]
INLINE = {
    "plain": ["he", "Zoë", "😀", "&amp;", "<b>", "*"],
    "html": [*SHARED, "<code>she</code>", "<!-- she -->", "<a href='she'>he</a>", "\n", "<br>"],
    "markdown": [
        *SHARED, "*he*", "**he**", "`she`", "[he](she 'she')", "![she](she)", "[she]", "\\*",
        "he[, x](y)", "<https://she>",
    ],
}  # fmt: skip
BLOCKS = {
    "plain": ["{}", "  {}"],
    "html": ["<p>{}</p>", "<h2 id=she>{}</h2>", "<li>{}", "<script>she</script>", "<pre>she</pre>"],
    "markdown": [
        "{}", "## {}", "- {}", "> {}\n> {}", "| {} | x |\n|-|-|\n| y | {} |", "```she\nshe\n```",
        "<div>\nhe</div>", "[she]: she",
    ],
}  # fmt: skip
INLINE["mdx"] = [*INLINE["markdown"], "{she}", "<Tip a={{b: 'she'}}>he</Tip>"]
BLOCKS["mdx"] = [*BLOCKS["markdown"], "import she from 'she'", "<Note she>\n\n{}\n\n</Note>"]


def split_words(passages):
    """A parser's backend for which every passage is a sentence of nouns."""
    analyses = []
    for passage in passages:
        spans = [
            (start + word.start(), start + word.end())
            for run, start in zip(passage.words, passage.start, strict=True)
            for word in re.finditer(r"\w+|\S", run)
        ]
        same = ([value] * len(spans) for value in ("x", "NOUN", "NN", -1, "dep", "O"))
        opens = [index == 0 for index in range(len(spans))]
        analyses.append(Analysis(*map(list, zip(*spans, strict=True)), opens, *same))
    return analyses


def stored_parse(source, markup):
    [parse] = Parser(split_words).parse([Document("", source, markup=markup)])
    return next(decode_parses(encode_parses("", {"": parse})))[1]


class Page(HTMLParser):
    """What a browser is given, by a renderer that shares no code with the one under test."""

    def __init__(self, source, markup):
        super().__init__()
        self.tags, self.text = [], ""
        renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        self.feed(source if markup == "html" else renderer.render(source))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("markup", INLINE)
def test_nothing_outside_the_edits_changes(markup):
    generator = random.Random(markup)

    def line(_):
        return " ".join(["he", *generator.choices(INLINE[markup], k=4), "left."])

    for _ in range(60):
        blocks = [re.sub("{}", line, block) for block in generator.choices(BLOCKS[markup], k=4)]
        blocks += ["[she]: she"] if markup in ("markdown", "mdx") else []
        source = "\n\n".join(blocks).replace("\n", generator.choice(["\n", "\r\n", "\r"]))
        parse, name = stored_parse(source, markup), generator.choice(NAMES)
        changes = tuple(
            Replacement(start=m.start(), end=m.end(), text=name, confidence=1, entity=0, mention=n)
            for n, m in enumerate(re.finditer(r"\bs?he\b", parse.plain.text))
        )

        result = in_source(Result(text=parse.plain.text, replacements=changes), parse)

        rewritten, edits = result.rewrite(), result.edits()
        assert [(e.start, e.end) for e in edits] == [
            m.span() for m in re.finditer(r"\bhe\b", source)
        ]
        for edit in reversed(edits):
            rewritten = rewritten[: edit.new_start] + "he" + rewritten[edit.new_end :]
        assert rewritten == source
        if markup != "plain":
            before, after = Page(source, markup), Page(result.rewrite(), markup)
            assert after.tags == before.tags
            assert after.text == re.sub(r"\bhe\b", lambda _, name=name: name, before.text)


def test_an_edit_that_would_remove_markup_is_left_out_with_its_partner():
    parse = stored_parse("<p>The <b>firm</b> are, the firm.</p>", "html")
    changes = tuple(
        Replacement(start=start, end=end, text="A&B", confidence=1, entity=0, mention=mention)
        for start, end, mention in [(0, 8, 0), (9, 12, 0), (14, 22, 1)]
    )
    result = in_source(Result(text=parse.plain.text, expansions=changes), parse)
    assert result.rewrite(descriptions=True) == "<p>The <b>firm</b> are, A&amp;B.</p>"


@pytest.fixture(scope="module")
def resolver():
    return corefinery.load("ranker")


@pytest.mark.parametrize(
    ("source", "markup", "expected"),
    [
        (
            "<p><i>Mary</i> Lowell bakes bread.</p><p>She sells it.</p>",
            None,
            "<p><i>Mary</i> Lowell bakes bread.</p><p>Mary Lowell sells",
        ),
        (
            "<nav><a href='/'>Home</a></nav><p>AT&amp;T raised its prices.</p>",
            "html",
            "<nav><a href='/'>Home</a></nav><p>AT&amp;T raised AT&amp;T's prices.</p>",
        ),
        (
            "**Mary Lowell** made a [map](/her/map). She is ill.\n```\nfor her in it:\n```",
            None,
            "**Mary Lowell** made a [map](/her/map). Mary Lowell is ill.\n```\nfor her in it:\n```",
        ),
        (
            "The session is open. `fetch()` is slow. It retries twice.",
            "markdown",
            "The session is open. `fetch()` is slow. It retries twice.",
        ),
    ],
)
def test_the_api_rewrites_only_prose(resolver, source, markup, expected):
    assert resolver.resolve(source, format=markup).rewrite().startswith(expected)


@pytest.mark.parametrize(
    ("markup", "second", "edits"),
    [
        ("html", "<p title='Mary Lowell'>She sold the house.</p>", 1),
        ("html", "<p>She sold the house.<!-- Mary Lowell --></p>", 1),
        ("html", "<p>She sold the <b>Mary</b>\nLow&#101;ll Bakery.</p>", 0),
        ("markdown", "She sold the [house](x 'Mary Lowell').\n```\nMary Lowell\n```", 1),
        ("markdown", "She sold the **Mary** Lowell Bakery.", 0),
    ],
)
def test_only_prose_names_an_entity_in_a_chunk(resolver, markup, second, edits):
    first = "<p class='opening'>Mary Lowell lives in Boston.</p>\n\n"
    result = Result.from_dict(resolver.resolve(first + second, format=markup).to_dict())
    assert len(result.edits()) == 1
    assert len(result.chunks([(len(first), len(result.text))])[0].edits) == edits
    assert result.chunks([(result.text.index("Mary"), len(result.text))])[0].edits == ()


STORY = [
    "Bakery opens",
    'Mary Lowell, a baker, lives in Boston. "I love my ovens," she said.',
    "Tom Hale met her in May. He bought a loaf.",
]


def found(result):
    """What does not depend on offsets."""
    return (
        [
            (c.name, c.descriptions, [(m.head.text, m.confidence) for m in c])
            for c in result.clusters
        ],
        [(result.text[q.start : q.end], q.speaker.text, q.entity) for q in result.quotes],
        [(result.text[r.start : r.end], r.text) for r in result.replacements],
    )


def test_markup_and_line_ends_change_no_answer(resolver):
    html = "<h1>{}</h1>\n<p class='a \"b\"'>{}</p>\n<p>{}</p>".format(*STORY)
    markdown = "# {}\n{}\n- {}".format(*STORY)
    inputs = [
        "\n\n".join(STORY),
        "\r\r".join(STORY),
        Input(html.replace("Mary", "<b>Mary</b>"), format="html"),
        Input(markdown.replace("Mary", "[Mary](x)"), format="markdown"),
    ]
    plain, *others = resolver.pipe(inputs)
    assert all(found(plain))
    for result in others:
        assert found(result) == found(plain)
        phrases = [*(m for c in result.clusters for m in c), *(a.head for a in result.appositions)]
        assert all(result.text[each.start : each.end] == each.text for each in phrases)


def test_a_wrong_format_is_named(resolver):
    with pytest.raises(corefinery.CorefineryError, match=r"'pdf'; use plain, markdown"):
        resolver.resolve("Hi.", format="pdf")
