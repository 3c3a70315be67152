"""One Prefect task a stage. A task finds its artifact in the workspace, or has workers make it."""
