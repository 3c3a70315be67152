"""The package as users install it: into a new environment, away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).resolve().parents[1]
PIPELINE_FOLDERS = ("deployments", "flows", "storage", "tasks")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, so that both are checked."""
    folder = tmp_path_factory.mktemp("dist")
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def test_the_wheel_holds_every_source_file_under_one_package(wheel):
    tracked = call("git", "ls-files", "corefinery", *PIPELINE_FOLDERS, cwd=ROOT).splitlines()
    expected = {
        name if name.startswith("corefinery/") else f"corefinery/{name}"
        for name in tracked
        if not (ROOT / name).is_symlink()
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}

    assert packed == expected


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_runs_the_sample(
    origin, wheel, programs, prefect_environment, tmp_path
):
    target = wheel if origin == "wheel" else f"git+{ROOT.as_uri()}"
    call(programs / "pip", "uninstall", "--yes", "corefinery")
    call(programs / "pip", "install", "-c", ROOT / "constraints.txt", target)
    options = {"cwd": tmp_path, "env": os.environ | prefect_environment}

    summary = json.loads(call(programs / "corefinery", "run", "--json", **options))

    assert summary["documents"]["parsed"] == summary["documents"]["total"] > 0
    computed = {stage["stage"] for stage in summary["stages"] if stage["status"] == "computed"}
    assert computed >= {"parse", "induce", "learn", "train", "evaluate", "resolve"}
    find = f"from importlib.util import find_spec; print(*map(find_spec, {PIPELINE_FOLDERS}))"
    assert call(programs / "python", "-c", find, **options).split() == ["None"] * 4
