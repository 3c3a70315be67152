import subprocess
import sys

IMPORT_EVERY_STAGE = """
import importlib, pkgutil, sys
from corefinery import tasks
for module in pkgutil.walk_packages(tasks.__path__, "corefinery.tasks."):
    importlib.import_module(module.name)
print(*sys.modules)
"""


def test_a_worker_imports_any_stage_without_prefect():
    imported = subprocess.check_output(
        [sys.executable, "-c", IMPORT_EVERY_STAGE], text=True
    ).split()
    assert "corefinery.tasks.experiments.speech" in imported
    assert "prefect" not in imported
