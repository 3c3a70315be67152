"""MDX: Markdown once its JavaScript is hidden. Indenting does not make code of it."""

import re

import numpy as np

from corefinery.parsing.markup.builder import LEFT_OUT, ProseBuilder
from corefinery.parsing.markup.markdown import read_markdown

_FENCED = re.compile(r"(?ms)^[ \t]*+(`{3,}+(?=[^`\n]*+$)|~{3,}+).*?(?:^[ \t]*+\1[`~]*+\s*?$|\Z)")
_BRACE = re.compile(r"`[^`\n]*+`|\\.|[{}]")
_STATEMENT = re.compile(r"(?s)(?:\A\n?|\n[ \t\r]*+\n)(?:import|export)\s.*?(?=\n[ \t\r]*+\n|\Z)")
_COMPONENT = re.compile(r"""</?(?:[A-Z][\w.]*+(?:"[^"]*+"|'[^']*+'|[^<>`"']++){0,200}+)?>""")
_COMPONENT_LINE = re.compile(rf"(?m)^(?:[ \t]*+{_COMPONENT.pattern})++[ \t\r]*+$")
_INDENT = re.compile(r"(?m)^[ \t]++")


def read_mdx(text: str, prose: ProseBuilder) -> None:
    text = _without_expressions(_FENCED.sub(_line_ends, text))
    text = _COMPONENT_LINE.sub(_line_ends, _STATEMENT.sub(_line_ends, text))
    text = _COMPONENT.sub(lambda tag: LEFT_OUT * len(tag[0]), text)
    is_kept = np.ones(len(text), dtype=np.bool_)
    for indent in _INDENT.finditer(text):
        is_kept[indent.start() : indent.end()] = False
    read_markdown(text, prose, np.flatnonzero(is_kept))


def _line_ends(found: re.Match[str]) -> str:
    return "\n" * len(found[0])


def _without_expressions(text: str) -> str:
    """Hide everything between braces. One that is never closed hides nothing."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for brace in _BRACE.finditer(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, brace.end()))
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], LEFT_OUT * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])
