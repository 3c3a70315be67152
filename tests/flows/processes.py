"""Commands in the background, and waiting for them. Only a loaded machine nears the time limit."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from subprocess import PIPE

import psutil

PATIENCE = 900


@contextmanager
def in_background(module, *arguments, variables, **options):
    """Run `python -m MODULE`. It and whatever it has started end with the block."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    options = {"stdout": PIPE, "stderr": PIPE, "text": True} | options
    with subprocess.Popen(command, env=os.environ | variables, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                children = psutil.Process(process.pid).children(recursive=True)
                process.kill()
                for child in children:
                    if not is_gone(child):
                        child.kill()


def wait_until(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
