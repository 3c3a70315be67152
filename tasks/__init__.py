"""The stages, one module each: a version, a Prefect task, and the functions that workers run.

A task takes earlier stages' artifacts as arguments, and finds its own in the workspace or has
workers make it. Workers import these modules, so none imports Prefect until a task is called.
`runtime` holds what all stages share.
"""
