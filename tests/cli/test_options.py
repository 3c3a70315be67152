import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal

import pytest
import typer
from pydantic import BaseModel, Field
from typer.testing import CliRunner

from corefinery.cli.app import app
from corefinery.cli.common.option_groups import Group, with_option_groups
from corefinery.core.errors import CorefineryError
from corefinery.formats.options import ReadOptions
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.tasks.settings import InductionSettings
from tests.cli.command_tree import describe_parameters

RELEASED = Path(__file__).with_name("released_commands.jsonl")
IMPLIED_DEFAULTS = {
    "--document-timeout": 120,
    "--encoder": "FacebookAI/roberta-base",
    "--evidence": ("apposition", "title", "copula"),
    "--min-count": 2,
    "--threshold": 0.7,
}
"""What the release applied to options whose declared default was None."""


def test_every_released_argument_and_option_is_still_accepted():
    today = {(row["command"], name): row for row in describe_parameters() for name in row["names"]}
    for released in map(json.loads, RELEASED.read_text().splitlines()):
        for name in released["names"]:
            row = today[released["command"], name]
            assert set(released["choices"]) <= set(row["choices"]), row
            for key in ("type", "required", "variable"):
                assert row[key] == released[key], row
            implied = IMPLIED_DEFAULTS.get(name) if released["default"] is None else ...
            assert row["default"] in (released["default"], implied), row


class Inner(BaseModel):
    ratio: float = Field(default=1, gt=0, description="A ratio.")


class Settings(BaseModel):
    name: str = Field(default="plain", min_length=1, description="Needs corefinery[extra].")
    column: str = "id"
    mode: Literal["fast", "slow"] = "fast"
    format: Literal["csv", "tsv"] | None = None
    kinds: tuple[Literal["a", "b"], ...] = ("a", "b")
    is_loud: bool = False
    cache: bool = True
    hidden: int = 0
    inner: Inner = Inner()


def invoke(*arguments):
    made, program = [], typer.Typer(add_completion=False)

    @program.command()
    @with_option_groups
    def command(settings: Annotated[Settings, Group(rename={"name": "label"}, omit=["hidden"])]):
        made.append(settings)

    done = CliRunner().invoke(program, arguments, catch_exceptions=False, env={"COLUMNS": "200"})
    return made[0] if made else done


def test_each_field_of_a_settings_model_is_an_option():
    arguments = "--label x --mode slow --format TSV --kinds b --is-loud --no-cache --ratio 2"
    assert invoke(*arguments.split()) == Settings(
        name="x",
        mode="slow",
        format="tsv",
        kinds=["b"],
        is_loud=True,
        cache=False,
        inner=Inner(ratio=2),
    )
    assert invoke("--hidden", "1").exit_code == invoke("--mode", "idle").exit_code == 2


def test_defaults_stay_as_the_model_spells_them():
    assert repr(invoke()) == repr(Settings())


def test_an_empty_text_means_the_default_only_where_it_is_no_value():
    assert invoke("--label", "", "--format", "", "--column", "") == Settings(column="")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("--ratio 0", "--ratio 0.0: .* greater than 0"), ("--kinds c", "--kinds c: .*'a' or 'b'")],
)
def test_a_value_that_the_model_refuses_is_named_by_its_option(arguments, message):
    with pytest.raises(CorefineryError, match=message):
        invoke(*arguments.split())


def test_help_comes_from_the_fields():
    shown = invoke("--help").stdout
    for text in ("Needs corefinery[extra].", "A ratio. (above 0)", "one of csv, tsv", "plain"):
        assert text in shown


@pytest.mark.parametrize("command", ["run --corpus", "train", "reinduce"])
def test_a_command_that_trains_hands_its_flow_the_settings(command, monkeypatch):
    def stop(_name, _showing, **parameters):
        raise LookupError(parameters)

    monkeypatch.setattr("corefinery.deployments.launching.call_flow", stop)
    options = "--encoder bert --encoder-layers 2 --start-from mine --min-count 5 --format csv"
    with pytest.raises(LookupError) as called:
        CliRunner().invoke(app, f"{command} news {options}", catch_exceptions=False)
    [parameters] = called.value.args
    assert parameters["encoder"] == EncoderSettings(name="bert", layers=2)
    assert parameters["start_from"] == "mine"
    assert parameters["induction"] == InductionSettings(classes={"min_count": 5})
    readings = [parameters["reading"], parameters["annotated_reading"]]
    main, other = reversed(readings) if command == "train" else readings
    assert (main, other) == (ReadOptions(format="csv"), ReadOptions())


def test_declaring_the_commands_imports_nothing_heavy():
    code = "import sys, corefinery.cli.app; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = {"dask", "duckdb", "fsspec", "numpy", "prefect", "pyarrow", "spacy"}
    assert heavy.isdisjoint(done.stdout.split())
