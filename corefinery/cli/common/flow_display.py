"""A flow's progress on standard error, and its summary on standard output."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn

from corefinery.core.messages import harmless
from corefinery.tasks.runtime.session import Display
from corefinery.tasks.runtime.summary import Summary, describe_conditions

SECONDS_BETWEEN_LINES = 10
CHANGES_SHOWN = 10
_METRICS = {"muc": "MUC", "b_cubed": "B-cubed", "ceaf_m": "CEAF-m", "ceaf_e": "CEAF-e"}


class TerminalDisplay(Display):
    """A live bar on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self.bars = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TextColumn("{task.fields[status]}"),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_terminal,
        )
        self._step: tuple[str, TaskID] | None = None
        self._started = self._printed = 0.0

    def note(self, message: str) -> None:
        self._console.print(harmless(message))

    def progress(self, label: str, done: int, total: int | None, unit: str) -> None:
        now = monotonic()
        if self._step is None or self._step[0] != label:
            self._end_step()
            self._step = label, self.bars.add_task(harmless(label), total=total, status="")
            self._started, self._printed = now, -SECONDS_BETWEEN_LINES if total else now
        status = _describe_progress(done, total, unit, now - self._started)
        self.bars.update(self._step[1], completed=done, total=total, status=status)
        is_due = self.bars.disable and now >= self._printed + SECONDS_BETWEEN_LINES
        if done == total or is_due:
            self._printed = now
            self.note(f"{label}: {status}")
        if done == total:
            self._end_step()

    def _end_step(self) -> None:
        if self._step:
            self.bars.remove_task(self._step[1])
            self._step = None


@contextmanager
def show_progress() -> Iterator[Display]:
    display = TerminalDisplay()
    with display.bars:
        yield display


def _describe_progress(done: int, total: int | None, unit: str, seconds: float) -> str:
    if total == 1 and unit not in ("words", "documents"):
        return "done" if done else "started"
    if total is None or done == total:
        return f"{done:,} {unit}"
    eta = f", ETA {timedelta(seconds=round(seconds * (total - done) / done))}" if done else ""
    return f"{done:,} of {total:,} {unit}{eta}"


def describe_summary(summary: Summary) -> str:
    lines = [
        f"{stage.stage:<10} {stage.status:<9} {summary.describe_stage(stage)}".rstrip()
        for stage in summary.stages
    ]
    if scores := summary.scores:
        metrics = [f"{title} {scores[name]['f1']:.1f}" for name, title in _METRICS.items()]
        lines += ["", f"F1: {', '.join(metrics)}, CoNLL {scores['conll']:.1f}"]
        lines.append(describe_conditions(scores["settings"]))
    if summary.changes is not None:
        lines += ["", *summary.describe_reinduction()]
        lines += [
            f"  {change.noun}: {change.before or 'new'} -> {change.now} ({change.count:,})"
            for change in summary.changes[:CHANGES_SHOWN]
        ]
        if len(summary.changes) > CHANGES_SHOWN:
            lines.append(f"  and {len(summary.changes) - CHANGES_SHOWN:,} more; --json lists all")
    if summary.adaptation:
        lines += ["", *summary.describe_adaptation()]
    where = f"The tables are in {summary.workspace}; see `corefinery status`, `sql` and `report`."
    return "\n".join(map(harmless, [*lines, "", where]))
