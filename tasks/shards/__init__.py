"""What Dask's workers run. Nothing here imports Prefect, which would cost each worker seconds."""
