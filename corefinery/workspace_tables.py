"""The pipeline's tables, for pandas, Polars and SQL."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def open_tables(
    workspace: str | os.PathLike[str] | None = None,
    *,
    corpus: str | None = None,
    annotated: str | None = None,
) -> "DuckDBPyConnection":
    """Open a DuckDB connection with the views of `corefinery sql`.

    `.table("mentions").df()` gives a pandas frame, and `.pl()` a Polars one. `workspace` is a
    folder or fsspec URL, by default that of the commands. `corpus` and `annotated` pick among its
    sources, by default the last used.
    """
    from corefinery.storage import views
    from corefinery.storage.workspace import Workspace

    return views.connect(Workspace.open(workspace), corpus, annotated)
