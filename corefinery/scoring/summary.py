"""A result of `corefinery score`, for people and for programs. Both forms state the settings."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefinery.scoring.counts import Counts
from corefinery.scoring.scores import TITLES, Scores, score_counts
from corefinery.scoring.settings import ScoreSettings
from corefinery.scoring.significance import SAMPLES, bootstrap_intervals, paired_p_values


@dataclass(frozen=True)
class Summary:
    settings: ScoreSettings
    documents: int
    seed: int
    scores: Scores
    intervals: dict[str, tuple[float, float]]
    compared: Scores | None
    p_values: dict[str, float]

    @classmethod
    def of(
        cls,
        settings: ScoreSettings,
        counts: Sequence[Counts],
        compared: Sequence[Counts] = (),
        *,
        intervals: bool,
        seed: int,
    ) -> "Summary":
        return cls(
            settings,
            len(counts),
            seed,
            score_counts(counts),
            bootstrap_intervals(counts, seed=seed) if intervals else {},
            score_counts(compared) if compared else None,
            paired_p_values(counts, compared, seed=seed) if compared else {},
        )

    def as_json(self) -> dict[str, object]:
        resampling = {"seed": self.seed, "samples": SAMPLES} if self._is_resampled else {}
        result = self.scores.as_json()
        result |= {"documents": self.documents, "settings": self.settings.model_dump() | resampling}
        if self.intervals:
            result["intervals"] = self.intervals
        if self.compared:
            result |= {"compared": self.compared.as_json(), "p_values": self.p_values}
        return result

    def as_text(self) -> str:
        header = ["", "Recall", "Precision", "F1"]
        header += ["95% interval"] if self.intervals else []
        header += ["Compared F1", "Difference", "p"] if self.compared else []
        table = [header, *map(self._row, TITLES)]
        widths = [max(map(len, column)) + 3 for column in zip(*table, strict=True)]
        lines = [
            title.ljust(widths[0] - 3) + "".join(map(str.rjust, cells, widths[1:]))
            for title, *cells in table
        ]
        caption = f"{self.documents:,} document(s), {self.settings.describe()}"
        if self._is_resampled:
            caption += f", {SAMPLES:,} samples, seed {self.seed}"
        return "\n".join([caption, *lines])

    @property
    def _is_resampled(self) -> bool:
        return bool(self.intervals or self.p_values)

    def _row(self, metric: str) -> list[str]:
        score, f1 = self.scores.metrics.get(metric), self.scores.f1(metric)
        cells = [f"{score.recall:.2f}", f"{score.precision:.2f}"] if score else ["", ""]
        cells.append(f"{f1:.2f}")
        if self.intervals:
            cells.append("{:.2f} to {:.2f}".format(*self.intervals[metric]))
        if self.compared:
            other = self.compared.f1(metric)
            cells += [f"{other:.2f}", f"{f1 - other:+.2f}", f"{self.p_values[metric]:.4f}"]
        return [TITLES[metric], *cells]
