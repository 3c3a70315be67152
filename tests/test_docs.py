"""Every relative link and anchor in the README and docs/ leads somewhere."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCED_CODE = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
INLINE_CODE = re.compile(r"`[^`\n]*`")
HEADING = re.compile(r"^#+ +(.*)", re.MULTILINE)
LINK_TARGET = re.compile(r"\]\(([^)\s]+)")


def prose(page):
    return FENCED_CODE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The page's headings as GitHub names them, which numbers the repeated ones."""
    headings = HEADING.findall(prose(page))
    slugs = Counter(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def leads_somewhere(page, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = page.parent / unquote(url.path) if url.path else page
    return target.exists() and (not url.fragment or url.fragment in anchors(target))


def broken_links(page):
    links = LINK_TARGET.findall(INLINE_CODE.sub("", prose(page)))
    return [link for link in links if not leads_somewhere(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_resolve(page):
    assert broken_links(page) == []


def test_missing_files_and_anchors_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# The `gc` command\n\n```\n# Comment\n[code](no.md)\n```\n\n`[code](no.md)`\n"
        "[a](#the-gc-command) [b](a.md#comment) ![c](b.png) [d](https://example.org/b.md)\n"
    )
    assert broken_links(page) == ["a.md#comment", "b.png"]
