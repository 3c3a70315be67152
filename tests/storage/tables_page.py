"""The reference part of docs/tables.md. Run this module to write it anew."""

import re
from pathlib import Path

from corefinery.storage.views import VIEWS, sql_type

PAGE = Path(__file__).resolve().parents[2] / "docs" / "tables.md"
MARKER = "<!-- The rest is written by `python -m tests.storage.tables_page`. -->\n"


def current_page():
    lines = [PAGE.read_text(encoding="utf-8").partition(MARKER)[0] + MARKER]
    for view in VIEWS:
        lines += [f"### {view.name}", "", view.description, ""]
        lines += ["| Column | Type | Meaning |", "|---|---|---|"]
        lines += [f"| `{c.name}` | `{sql_type(c.type)}` | {c.description} |" for c in view.columns]
        lines.append("")
    return "\n".join(lines)


def documented_queries(page=PAGE):
    return re.findall(r"```sql\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
