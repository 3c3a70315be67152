"""Make a step of resolving raise an exception on one document."""

from corefinery import resolving
from corefinery.resolvers.model import Model

POISON = "Ann Hale said that she found poison."
STEPS = {
    "appositions": (resolving, "best_appositions"),
    "resolver": (Model, "resolve_each"),
    "result": (resolving, "build_result"),
}


def break_step(monkeypatch, step, error):
    working = getattr(*STEPS[step])

    def broken(*arguments, **options):
        given = [each for one in arguments for each in (one if isinstance(one, list) else [one])]
        parses = [each[0] if type(each) is tuple else each for each in given]
        if any(getattr(each, "text", None) == POISON for each in parses):
            raise error
        return working(*arguments, **options)

    monkeypatch.setattr(*STEPS[step], broken)
