"""Results as people read them. A document's text is never taken for markup or an escape code."""

import os
import sys
from collections.abc import Iterator

import typer

from corefinery.core.messages import harmless
from corefinery.core.result import Cluster, Result

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")


def file_size(size: int) -> str:
    from rich.filesize import decimal

    return decimal(size)


def show_clusters(result: Result) -> None:
    """The text with each mention bracketed and coloured, then a line for each entity."""
    legend = (_entity_line(number, c) for number, c in enumerate(result.clusters, start=1))
    _print(_heading(result), "".join(_marked_text(result)).strip("\n"), "", *legend, "")


def show_appositions(result: Result) -> None:
    lines = (
        f"  {_paint(_one_line(a.head.text), 1)} = {_one_line(a.attribute.text)}"
        f"  ({'title, ' * (a.kind == 'title')}{a.confidence:.2f})"
        for a in result.appositions
    )
    _print(_heading(result), *lines, "")


def show_rewritten(result: Result) -> None:
    """The rewritten text. A file or a pipe gets it exactly, in UTF-8 and with its line ends."""
    text = harmless(result.rewrite()) if sys.stdout.isatty() else result.rewrite()
    typer.echo(text.encode(), nl=not text.endswith("\n"))


def _marked_text(result: Result) -> Iterator[str]:
    numbered = [(m, number) for number, c in enumerate(result.clusters, start=1) for m in c]
    # At one offset, mentions close before others open, and the outer one is outermost.
    edges = [(mention.start, True, -mention.end, number) for mention, number in numbered]
    edges += [(mention.end, False, -mention.start, number) for mention, number in numbered]
    position = 0
    enclosing: list[int] = []
    for offset, opens, _, number in sorted(edges):
        piece = harmless(result.text[position:offset])
        yield _paint(piece, enclosing[-1]) if enclosing else piece
        yield _paint("[" if opens else f"]{{{number}}}", number)
        if opens:
            enclosing.append(number)
        else:
            enclosing.remove(number)
        position = offset
    yield harmless(result.text[position:])


def _entity_line(number: int, cluster: Cluster) -> str:
    name = _paint(f"{number:>3} {_one_line(cluster.name or cluster[0].text)}", number)
    descriptions = _one_line("; ".join(cluster.descriptions))
    return f"{name}  {cluster.semantic_class} x{len(cluster)}  {descriptions}".rstrip()


def _heading(result: Result) -> str:
    return typer.style(f"# {_one_line(result.id)}", bold=True)


def _one_line(text: str) -> str:
    return harmless(" ".join(text.split()))


def _paint(text: str, number: int) -> str:
    return typer.style(text, fg=_COLOURS[(number - 1) % len(_COLOURS)]) if text else ""


def _print(*lines: str) -> None:
    typer.echo("\n".join(lines), color=False if os.environ.get("NO_COLOR") else None)
