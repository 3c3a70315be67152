from contextlib import suppress

import pytest

from corefinery.core.errors import Failure
from corefinery.storage.workspace import Workspace
from corefinery.tasks.runtime.guard import Job

LENGTHS = {"a": 1, "b": 1, "c": 1}


class Death(BaseException):
    """Stands for the end of the process. tests/flows/test_faults.py ends real ones."""


@pytest.fixture
def job(tmp_path):
    return Job(Workspace(tmp_path), "journal.json", document_timeout=600)


def failing(errors):
    """A process that raises the next of a digest's errors, as long as any are left."""

    def process(digests):
        for digest in digests:
            if errors.get(digest):
                raise errors[digest].pop(0)
            yield digest.upper()

    return process


def attempt_until_done(job, process):
    for deaths in range(10):
        with suppress(Death):
            return (*job.guard(LENGTHS, process), deaths)
    pytest.fail("the job never finished")


def test_an_exception_fails_its_document_alone(job):
    results, reasons = job.guard(LENGTHS, failing({"b": [ValueError("no")] * 9}))
    assert (results, reasons) == ({"a": "A", "c": "C"}, {"b": "ValueError: no"})


def test_a_refusal_is_passed_on(job):
    outcome = job.guard({"a": 1}, lambda digests: [Failure("a", "", "too long")])
    assert outcome == ({}, {"a": "too long"})


def test_a_fault_of_the_machine_fails_the_job(job):
    with pytest.raises(OSError, match="No space"):
        job.guard(LENGTHS, failing({"b": [OSError("No space left")] * 9}))


def test_a_document_that_always_kills_is_found_in_three_deaths(job):
    results, reasons, deaths = attempt_until_done(job, failing({"b": [Death()] * 9}))
    assert (results, list(reasons), deaths) == ({"a": "A", "c": "C"}, ["b"], 3)


def test_a_document_that_was_under_way_by_chance_is_not_blamed(job):
    results, reasons, _ = attempt_until_done(job, failing({"b": [Death()] * 2, "c": [Death()]}))
    assert (list(results), reasons) == (["a", "b", "c"], {})
