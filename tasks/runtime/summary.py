"""What a run did: every flow's result, and what `--json` prints."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from corefinery.storage.schemas import describe_rows


class DocumentCounts(BaseModel):
    """`total` is the sum of the others. A duplicate of a text that was just parsed is reused."""

    total: int
    parsed: int
    reused: int
    failed: int


class StageReport(BaseModel):
    stage: str
    status: Literal["computed", "reused"]
    seconds: float
    artifact: str
    rows: dict[str, int]
    """By table."""


class ClassChange(BaseModel):
    noun: str
    before: str | None
    """None for a noun that is new."""
    after: str
    count: int
    induced: bool = True
    """False where the counts do not decide, so that the class is that of WordNet's first sense."""

    @property
    def now(self) -> str:
        return self.after if self.induced else f"{self.after}, from WordNet"


class Promotion(BaseModel):
    promoted: bool
    version: int
    dev_score: float
    previous_version: int | None
    previous_dev_score: float | None
    """The previous version's score on the same dev documents."""
    measure: str = "on dev"

    def describe(self) -> str:
        verdict = "is promoted" if self.promoted else "is not promoted"
        previous = ""
        if self.previous_dev_score is not None:
            previous = f", against {self.previous_dev_score:.2f} for v{self.previous_version}"
        score = f"CoNLL F1 {self.dev_score:.2f} {self.measure}"
        return f"Model v{self.version} {verdict}: {score}{previous}."


class Comparison(BaseModel):
    """CoNLL F1, with exact match and no singletons, on documents that were not trained on."""

    documents: int
    before: float
    """Of the model that there was already."""
    after: float

    def describe(self, title: str) -> str:
        scores = f"CoNLL F1 {self.before:.1f} before, {self.after:.1f} after"
        return f"{title}, on {self.documents:,} held-out texts: {scores}."


class Adaptation(BaseModel):
    teacher: Comparison
    """Against the teacher's clusters."""
    gold: Comparison | None = None
    """Against the corrections, where there are enough to hold some out."""


class Summary(BaseModel):
    """Fields of stages that did not run are None."""

    workspace: str
    stages: list[StageReport] = []
    documents: DocumentCounts | None = None
    """Over the raw corpus."""
    annotated_documents: DocumentCounts | None = None
    failures: int = 0
    """Rows of the `failures` table, over all stages."""
    model: str | None = None
    """The folder of the model that was trained."""
    scores: dict[str, Any] | None = None
    """Metrics as `corefinery score --json` gives them, and under `settings` what was scored."""
    changes: list[ClassChange] | None = None
    """After re-induction, the nouns that appeared or changed class, commonest first."""
    promotion: Promotion | None = None
    adaptation: Adaptation | None = None
    against_bundled: Comparison | None = None
    """After `train`: the default model's score is `before`, and the new one's `after`."""

    def describe_stage(self, stage: StageReport) -> str:
        counts = {"parse": self.documents, "annotated": self.annotated_documents}.get(stage.stage)
        if counts:
            return (
                f"{counts.total:,} documents: {counts.parsed:,} parsed, {counts.reused:,} reused, "
                f"{counts.failed:,} failed"
            )
        if stage.stage == "evaluate" and self.scores:
            return f"CoNLL F1 {self.scores['conll']:.1f}"
        if stage.stage in ("train", "distil", "adapt"):
            return self.model or ""
        return ", ".join(describe_rows(stage.rows))

    def describe_reinduction(self) -> list[str]:
        if self.changes is None:
            return []
        new = sum(change.before is None for change in self.changes)
        lines = [f"Nouns: {new:,} appeared, {len(self.changes) - new:,} changed class."]
        if self.failures:
            lines.append(
                f"Warning: documents that failed, and count for nothing: {self.failures:,}."
            )
        elif not self.changes and all(stage.status == "reused" for stage in self.stages):
            lines = ["Nothing is new."]
        return (
            [*lines, self.promotion.describe()] if self.promotion and not self.adaptation else lines
        )

    def describe_adaptation(self) -> list[str]:
        if self.adaptation is None:
            return []
        teacher, gold = self.adaptation.teacher, self.adaptation.gold
        lines = [teacher.describe("Agreement with the teacher")]
        lines += [gold.describe("Your corrections")] if gold else []
        lines += [self.promotion.describe()] if self.promotion else []
        if (judge := gold or teacher).after < judge.before:
            lines.append("The adapted model is worse than the one it began from. Try more text.")
        return lines


def describe_conditions(settings: Mapping[str, Any]) -> str:
    """What a set of scores is of."""
    split = "all documents" if settings["split"] == "all" else f"{settings['split']} split"
    singletons = "kept" if settings["singletons"] == "keep" else "dropped"
    caveat = f" Note: {settings['caveat']}." if settings["caveat"] else ""
    return (
        f"The {settings['resolver']} on {settings['data']}, {split}, from {settings['given']}; "
        f"{settings['match']} match, singletons {singletons}.{caveat}"
    )
