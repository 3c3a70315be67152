"""What goes before and around importing Prefect. Nothing here imports it."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

from corefinery.core.proxies import bypass_proxy_for_loopback

_DEFAULTS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    # Logs still reach the UI. In the terminal, a command reports progress and errors itself.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}


def set_prefect_defaults() -> None:
    """Put settings into the environment, which Prefect reads when it is imported."""
    for variable, value in _DEFAULTS.items():
        os.environ.setdefault(variable, value)
    bypass_proxy_for_loopback()


@contextmanager
def long_lived() -> Iterator[None]:
    """Spare what this block builds from every garbage collection, now, later and at exit.

    Collections would take a fifth of the time that importing Prefect takes.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
