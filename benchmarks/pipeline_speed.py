"""The flow commands on Reuters-21578, start to exit, against stock spaCy in the same run.

python -m benchmarks.pipeline_speed [--baseline-every 1] [--every 1] [--cold]

With `--baseline-every N`, stock spaCy parses every Nth story, and the time of its `nlp.pipe` is
scaled up by words. `--every N` shrinks the corpus itself, which is only good for a trial.
"""

import argparse
import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from benchmarks.measuring import Cost, bench, flow_command, measure, show, verdict
from corefinery.core.document import Record
from corefinery.formats.named import find_reuters
from corefinery.formats.options import ReadOptions
from corefinery.formats.reading import read_source
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.storage.catalog import current_artifacts, current_tables
from corefinery.storage.schemas import TABLES
from corefinery.storage.workspace import Workspace

SOURCE = "reuters-21578"
RUN = ("run", "--model", "ranker", "--corpus")
CHANGED_SHARE = 0.01
INDEPENDENT_EVERY = 10
COMPARED_TABLES = ("appositions", "noun_counts", "triples", "semantic_classes", "thesaurus")


@dataclass(frozen=True)
class Edition:
    """A copy of the corpus, in a folder that serves as NLTK_DATA."""

    home: Path

    @property
    def stories(self) -> Path:
        return self.home / "corpora" / "reuters"

    def paths(self) -> list[Path]:
        return sorted(self.stories.glob("*/*"))

    def texts(self) -> list[str]:
        outcomes = read_source(str(self.stories), ReadOptions(format="reuters-nltk"))
        return [each.document.text for each in outcomes if isinstance(each, Record)]

    def run(self, *arguments: str, workspace: Path, workers: int = 2) -> Cost:
        command = flow_command(*arguments, SOURCE, workspace=workspace, workers=workers)
        return measure("corefinery", *command, variables={"NLTK_DATA": str(self.home)})


def copy_reuters(home: Path, every: int) -> Edition:
    edition, source = Edition(home), find_reuters()
    if source.is_dir():
        shutil.copytree(source, edition.stories)
    else:
        shutil.unpack_archive(source, edition.stories.parent)
    for path in edition.stories.iterdir():
        if path.is_file():
            path.unlink()
    for number, path in enumerate(edition.paths()):
        if number % every:
            path.unlink()
    return edition


def change(original: Edition, home: Path) -> Edition:
    """Of 1% of the stories, picked anywhere, a third each are added to, edited and deleted."""
    edition = Edition(shutil.copytree(original.home, home))
    paths = edition.paths()
    for number, path in enumerate(
        random.Random(0).sample(paths, round(CHANGED_SHARE * len(paths)))
    ):
        edited = path.read_bytes() + b"  Ann Lee, a broker, gave figure %d.\n" % number
        if number % 3 == 0:
            path.with_name(f"{path.name}a").write_bytes(edited)
        elif number % 3 == 1:
            path.write_bytes(edited)
        else:
            path.unlink()
    return edition


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def time_stock(folder: Path, texts: list[str], every: int, processes: int) -> float:
    """Seconds for all the texts. Starting Python and loading the model count once."""
    (path := folder / "texts.json").write_text(json.dumps(texts[::every]))
    cost = measure("benchmarks.stock_spacy", find_spacy_model(None).folder, path, processes)
    piping, scale = float(cost.output), count_words(texts) / count_words(texts[::every])
    return cost.seconds - piping + scale * piping


def independent_gain(folder: Path, texts: list[str]) -> float:
    """How much more two separate processes parse than one, with their models already loaded."""
    (path := folder / "texts.json").write_text(json.dumps(texts[::INDEPENDENT_EVERY]))

    def parse(_: int) -> float:
        return float(measure("benchmarks.bare_parser", path).output)

    with ThreadPoolExecutor(2) as threads:
        together = list(threads.map(parse, range(2)))
    alone = parse(0)
    return sum(alone / seconds for seconds in together)


def read_tables(location: Path) -> dict[str, pa.Table]:
    workspace = Workspace.open(location)
    files = current_tables(current_artifacts(workspace))
    tables = {name: workspace.read_table(TABLES[name], files[name]) for name in COMPARED_TABLES}
    return {
        name: table.sort_by([(column, "ascending") for column in table.column_names])
        for name, table in tables.items()
    }


def report_share(label: str, cost: Cost, baseline: float, target: float, after: float = 0) -> None:
    share = (after + cost.seconds) / baseline
    stages = ", ".join(f"{each['stage']} {each['seconds']}" for each in cost.summary["stages"])
    show(f"{label}: {cost} ({stages})")
    show(f"  {share:.1%} of the baseline's time; target {target:.0%}: {verdict(share <= target)}")


def compare_with_stock(folder: Path, every: int, baseline_every: int) -> None:
    original = copy_reuters(folder / "original", every)
    changed, texts = change(original, folder / "changed"), original.texts()
    words, kept, fresh = count_words(texts), folder / "kept", folder / "fresh"
    show(f"{len(texts):,} stories, {words:,} words; stock spaCy takes 1 in {baseline_every}")
    baseline = time_stock(folder, texts, baseline_every, 1)
    show(f"baseline: {baseline:.1f} s, {words / baseline:,.0f} words a second")

    two = original.run("parse", workspace=kept)
    ratio = baseline / two.seconds
    show(f"parse, two workers: {two}, {words / two.seconds:,.0f} words a second")
    show(f"  {ratio:.2f} times the baseline; target 2.0: {verdict(ratio >= 2)}")
    # Two commands pay the fixed cost twice, but spare parsing the corpus once more.
    rest = original.run(*RUN, workspace=kept)
    report_share("induce and resolve, added to that", rest, baseline, 1, after=two.seconds)
    again = sorted(original.run(*RUN, workspace=kept) for _ in range(3))
    report_share("nothing changed, median of 3", again[1], baseline, 0.03)
    update = changed.run("induce", workspace=kept)
    report_share("1% changed", update, baseline, 0.12)
    new_texts = len(set(changed.texts()) - set(texts))
    show(f"  {update.summary['documents']['parsed']} texts parsed, of {new_texts} that are new")

    # One worker parses the changed corpus, which then serves as the fresh build.
    one = changed.run("parse", workspace=fresh, workers=1)
    gain = (words / two.seconds) / (count_words(changed.texts()) / one.seconds)
    show(f"parse, one worker: {one}; two workers reach {gain:.2f} times its words a second")
    changed.run("induce", workspace=fresh)
    show(f"tables equal to a fresh build's: {verdict(read_tables(kept) == read_tables(fresh))}")
    ideal = independent_gain(folder, texts)
    show(f"two independent processes: {ideal:.2f} times one; two workers reach {gain / ideal:.0%}")
    show(f"  target 1.8 times, or 90%: {verdict(gain >= min(1.8, 0.9 * ideal))}")
    forked = time_stock(folder, texts, baseline_every, 2)
    show(f"spaCy's n_process=2: {forked:.1f} s, {baseline / forked:.2f} times the baseline")


def time_cold_commands(folder: Path) -> None:
    """With one sentence to parse, all of a command's time is its fixed cost."""
    (source := folder / "story.txt").write_text("Ann Lee, a broker, said that she would sell.")
    no_server = {"PREFECT_API_URL": "", "PREFECT_HOME": str(folder / "cold")}
    cases = {"running server": {}, "no server, first ever": no_server, "no server": no_server}
    for number, (label, variables) in enumerate(cases.items()):
        command = flow_command("parse", source, workspace=folder / f"cold-{number}")
        show(f"one sentence, {label}: {measure('corefinery', *command, variables=variables)}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--baseline-every", type=int, default=1)
    options.add_argument("--every", type=int, default=1)
    options.add_argument("--cold", action="store_true", help="only the fixed cost of a command")
    arguments = options.parse_args()
    with bench() as folder:
        if arguments.cold:
            time_cold_commands(folder)
        else:
            compare_with_stock(folder, arguments.every, arguments.baseline_every)


if __name__ == "__main__":
    main()
