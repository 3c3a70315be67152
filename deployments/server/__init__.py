"""Finding, starting and stopping Prefect's server."""
