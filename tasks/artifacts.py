"""The Markdown that a run leaves in Prefect's UI."""

import re
from collections.abc import Iterable, Sequence

from corefinery.knowledge.tables import APPOSITIONS, NOUN_CLASSES
from corefinery.resolvers.common.labelled_tables import PATTERNS
from corefinery.scoring.scores import TITLES
from corefinery.storage.manifests import Manifest
from corefinery.storage.report.knowledge import split_pattern
from corefinery.storage.schemas import SCORES
from corefinery.tasks.reporting import publish_markdown
from corefinery.tasks.session import current_session
from corefinery.tasks.summary import Summary, describe_conditions

NOUNS_A_CLASS = 10
PATTERNS_A_LEVEL = 8
MOST_ROWS = 50
LONGEST_EXAMPLE = 240
FEWEST_PATTERN_SIGHTINGS = 5

_PATTERN_LEVELS = {1: "verbs and tags", 2: "tags", 3: "noun phrases only"}
_MARKUP = re.compile(r"[\\`*_{}\[\]<>()#!|~&$]")
# The UI links addresses even when they are escaped, but not with an invisible word joiner inside.
_INSIDE_ADDRESS = re.compile(r"(?<=:)(?=//)|(?<=www)(?=\.)|(?=@)", re.IGNORECASE)


def escape(text: object) -> str:
    """Keep corpus text from becoming markup, a link or another table cell."""
    line = _INSIDE_ADDRESS.sub("\N{WORD JOINER}", " ".join(str(text).split()))
    return _MARKUP.sub(r"\\\g<0>", line)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([escape(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def publish_classes(lexicon: Manifest) -> None:
    workspace = current_session().workspace
    by_class: dict[str, list[tuple[str, int, float]]] = {}
    for row in workspace.read(lexicon, NOUN_CLASSES).to_pylist():
        nouns = by_class.setdefault(row["semantic_class"], [])
        if row["induced"] and len(nouns) < NOUNS_A_CLASS:
            nouns.append((row["noun"], row["count"], row["probability"]))
    examples = _find_examples(lexicon)
    sections = [
        f"### {name}\n\n"
        + markdown_table(
            ("Noun", "Sightings", "Share", "Example"),
            ((noun, n, f"{share:.0%}", examples.get((noun, name), "")) for noun, n, share in nouns),
        )
        for name, nouns in by_class.items()
        if nouns
    ]
    markdown = "\n\n".join(sections) or "No noun was seen often enough with names of one type."
    publish_markdown("semantic-classes", "Each class's commonest nouns", markdown)


def _find_examples(lexicon: Manifest) -> dict[tuple[str, str], str]:
    """The surest short sentence for each noun and name type, from the corpus's first file."""
    files = lexicon.tables[APPOSITIONS.name][:1]
    columns = ["noun", "name_type", "sentence", "confidence"]
    table = current_session().workspace.read_table(APPOSITIONS, files, columns).drop_null()
    rows = zip(*table.sort_by("confidence").to_pydict().values(), strict=True)
    return {(noun, kind): text for noun, kind, text, _ in rows if len(text) <= LONGEST_EXAMPLE}


def publish_patterns(learned: Manifest) -> None:
    patterns = current_session().workspace.read(learned, PATTERNS).to_pylist()
    # Adding sightings that failed keeps a pattern that was seen once from ranking first.
    patterns.sort(key=lambda row: -row["coreferent"] / (row["count"] + FEWEST_PATTERN_SIGHTINGS))
    header = ("Noun phrase", "Between", "Pronoun", "Sightings", "Accuracy")
    sections = ["How often the pronoun refers to the noun phrase, given the text between them."]
    for level, title in _PATTERN_LEVELS.items():
        best = [row for row in patterns if row["level"] == level][:PATTERNS_A_LEVEL]
        rows = [
            (*split_pattern(row["pattern"]).values(), row["count"], f"{row['accuracy']:.0%}")
            for row in best
        ]
        sections.append(f"### Level {level}: {title}\n\n{markdown_table(header, rows)}")
    publish_markdown("patterns", "The most reliable patterns", "\n\n".join(sections))


def publish_scores(evaluation: Manifest) -> None:
    scores = current_session().workspace.read(evaluation, SCORES).to_pylist()
    overall = [
        (TITLES[row["metric"]], *(_percent(row[name]) for name in ("recall", "precision", "f1")))
        for row in scores
        if row["genre"] == "all"
    ]
    genres = [
        (row["genre"], row["documents"], _percent(row["f1"]))
        for row in scores
        if row["metric"] == "conll"
    ]
    sections = (
        escape(describe_conditions(evaluation.settings)),
        markdown_table(("Metric", "Recall", "Precision", "F1"), overall),
        markdown_table(("Genre", "Documents", "CoNLL F1"), genres),
    )
    publish_markdown("scores", "Coreference scores", "\n\n".join(sections))


def _percent(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def publish_changes(summary: Summary) -> None:
    rows = [
        (change.noun, change.before or "new", change.after, change.count)
        for change in (summary.changes or [])[:MOST_ROWS]
    ]
    sections = [escape(line) for line in summary.describe_reinduction()]
    if rows:
        sections.append(markdown_table(("Noun", "Before", "Now", "Sightings"), rows))
    publish_markdown("changes", "New and reclassified nouns", "\n\n".join(sections))


def publish_summary(summary: Summary) -> None:
    rows = []
    for stage in summary.stages:
        # A model's whole path would run out of the page's column.
        result = summary.describe_stage(stage).removeprefix(f"{summary.workspace}/")
        rows.append((stage.stage, stage.status, f"{stage.seconds:.1f}", result))
    table = markdown_table(("Stage", "Status", "Seconds", "Result"), rows)
    markdown = f"{table}\n\nWorkspace: {escape(summary.workspace)}"
    publish_markdown("summary", "What was computed or reused", markdown)
