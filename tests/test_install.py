"""The package as users install it: into a new environment, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PIPELINE_FOLDERS = ("deployments", "flows", "storage", "tasks")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def source_files():
    """As they are named once installed."""
    tracked = call("git", "ls-files", "corefinery", *PIPELINE_FOLDERS, cwd=ROOT).stdout.splitlines()
    return {
        name if name.startswith("corefinery/") else f"corefinery/{name}"
        for name in tracked
        if not (ROOT / name).is_symlink()
    }


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, so that both are checked."""
    folder = tmp_path_factory.mktemp("dist")
    # Building rewrites the checkout's metadata, which other tests may be reading.
    left_out = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__")
    copy = shutil.copytree(ROOT, folder / "checkout", symlinks=True, ignore=left_out)
    (stray := copy / "corefinery" / "data" / "__pycache__").mkdir()
    (stray / "must_stay_out.pyc").touch()
    call(sys.executable, "-m", "build", "--outdir", folder, copy)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """Those of a new environment, with the wheel installed."""
    folder = tmp_path_factory.mktemp("environment")
    call(sys.executable, "-m", "venv", folder)
    call(folder / "bin" / "pip", "install", "-c", ROOT / "constraints.txt", wheel)
    return folder / "bin"


def test_pyproject_lists_every_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    folders = {Path(name).parent for name in source_files() if name.endswith(".py")}

    assert set(project["tool"]["setuptools"]["packages"]) == {".".join(f.parts) for f in folders}


@pytest.mark.slow
def test_the_wheel_holds_every_source_file_under_one_package(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}

    assert packed == source_files()


@pytest.mark.slow
def test_a_copy_from_the_wheel_runs_the_sample_with_no_server(programs, tmp_path):
    no_server = {"PREFECT_API_URL": "", "PREFECT_HOME": str(tmp_path / "prefect")}
    options = {"cwd": tmp_path, "env": os.environ | no_server}

    done = call(programs / "corefinery", "run", **options)

    assert "temporary Prefect server" in done.stderr
    assert "Traceback" not in done.stderr
    assert "no claim of quality" in done.stdout
    assert done.stdout.count(" computed ") == 8
    assert re.search(r"parse +computed +(\d+) documents: \1 parsed", done.stdout)
    assert_only_one_package(programs, options)


@pytest.mark.slow
def test_a_copy_from_git_has_every_file_and_runs(programs, prefect_environment, tmp_path):
    call(programs / "pip", "uninstall", "--yes", "corefinery")
    call(programs / "pip", "install", "--no-deps", f"git+{ROOT.as_uri()}")
    options = {"cwd": tmp_path, "env": os.environ | prefect_environment}
    (tmp_path / "story.txt").write_text("Ann Lee, a broker, said that she would sell.")

    listed = call(programs / "pip", "show", "--files", "corefinery").stdout
    done = call(programs / "corefinery", "run", "--corpus", "story.txt", "--workers", 1, **options)

    assert source_files() <= set(listed.split())
    assert done.stdout.count(" computed ") == 4
    assert_only_one_package(programs, options)


def assert_only_one_package(programs, options):
    find = f"from importlib.util import find_spec; print(*map(find_spec, {PIPELINE_FOLDERS}))"
    assert call(programs / "python", "-c", find, **options).stdout.split() == ["None"] * 4
