"""The schedule that re-induction comes with."""

from prefect.client.schemas.actions import DeploymentScheduleCreate
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import CronSchedule
from pydantic import ValidationError

from corefinery.core.errors import CorefineryError
from corefinery.core.messages import tell
from corefinery.deployments.settings import NIGHTLY_CRON, Reinduction
from corefinery.flows.parameters import SAMPLE
from corefinery.formats.sources.locations import redact

SLUG = "nightly"


def cron_schedule(cron: str | None, timezone: str | None) -> CronSchedule:
    try:
        return CronSchedule(cron=cron or NIGHTLY_CRON, timezone=timezone or "UTC")
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("timezone",):
            message = f"--timezone {timezone}: no such zone. Give a name such as Europe/Paris."
        else:
            message = (
                f'--cron "{cron}" is not a cron expression. Give the minute, hour, day, month and '
                f'weekday, in quotes: "{NIGHTLY_CRON}".'
            )
        raise CorefineryError(message) from None


def nightly_schedules(
    saved: list[DeploymentScheduleCreate], asked: Reinduction, *, is_new: bool
) -> list[DeploymentScheduleCreate]:
    """The saved schedules, changed as asked. Naming a corpus switches the nightly one on."""
    if not (is_new or asked.corpus or asked.cron or asked.timezone):
        return saved
    nightly = next((each for each in saved if each.slug == SLUG), None)
    if nightly is None:
        nightly = DeploymentScheduleCreate(
            schedule=cron_schedule(None, None), active=False, slug=SLUG
        )
    if asked.cron or asked.timezone:
        nightly.schedule = cron_schedule(
            asked.cron or getattr(nightly.schedule, "cron", None),
            asked.timezone or getattr(nightly.schedule, "timezone", None),
        )
    nightly.active = nightly.active or asked.corpus is not None
    return [nightly, *(each for each in saved if each.slug != SLUG)]


def drop_overrides(schedules: list[DeploymentScheduleCreate], given: dict[str, str]) -> None:
    """A value in the nightly schedule's dialog would win over the one given to `serve`."""
    for nightly in (each for each in schedules if each.slug == SLUG):
        for name, value in given.items():
            if (earlier := nightly.parameters.pop(name, value)) != value:
                tell(
                    f"warning: {value} replaces the schedule's own {name}, {redact(str(earlier))}."
                )


def describe_schedule(reinduce: DeploymentResponse) -> str:
    active = [each for each in reinduce.schedules if each.active and not reinduce.paused]
    if not active:
        return "off. Name a corpus with --corpus, or in the UI's reinduce deployment."
    lines = []
    for each in active:
        parameters, times = reinduce.parameters | each.parameters, each.schedule
        when = f'"{times.cron}"' if isinstance(times, CronSchedule) else "the times set in the UI"
        lines.append(
            f"{parameters.get('corpus', SAMPLE)} into {parameters.get('workspace')}, "
            f"at {when} ({getattr(times, 'timezone', None) or 'UTC'})"
        )
    return "; ".join(lines)
