"""One Prefect task a stage, and the shard functions that Dask runs."""
