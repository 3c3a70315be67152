"""Time the manual's queries, an export and the report on a workspace. Needs Chromium.

python -m benchmarks.questions WORKSPACE [--outlet COLUMN]

Each is a whole command, start to exit. `--outlet` names the column that the guide calls `outlet`.
"""

import argparse
import re
import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import measure, show

DOCS = Path(__file__).parents[1] / "docs"
PAGES = "guide/entities.md", "guide/query.md", "tables.md"
_QUERY = re.compile(r"```sql\n(.*?)```", re.DOTALL)


def seconds_to_open(report: Path) -> float:
    """Until the page has loaded, and drawn a frame after its scripts have run."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        page.goto(report.as_uri())
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return time.perf_counter() - began


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("workspace")
    options.add_argument("--outlet", default="outlet")
    arguments = options.parse_args()

    def ask(label: str, *command: object) -> None:
        show(f"{label}: {measure('corefinery', *command, '--workspace', arguments.workspace)}")

    for page in PAGES:
        for number, query in enumerate(_QUERY.findall((DOCS / page).read_text("utf-8")), 1):
            ask(f"{page}, query {number}", "sql", query.replace("outlet", arguments.outlet))
    ask("entities", "entities")
    with tempfile.TemporaryDirectory() as folder:
        ask("export", "export", f"{folder}/chunks.parquet", "--chunk-words", 100, "--descriptions")
        ask("report", "report", "--output", report := Path(folder, "report.html"))
        show(
            f"it has {report.stat().st_size / 1e6:.1f} MB: {seconds_to_open(report):.1f} s to open"
        )


if __name__ == "__main__":
    main()
