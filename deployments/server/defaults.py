"""Settings that must be in the environment before Prefect is imported."""

import os

_DEFAULTS = {
    "DO_NOT_TRACK": "1",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    # Logs still reach the UI. In the terminal, a command reports progress and errors itself.
    "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL",
}


def set_prefect_defaults() -> None:
    for variable, value in _DEFAULTS.items():
        os.environ.setdefault(variable, value)
