"""One self-contained HTML page about a workspace. Each part reads a bounded number of rows."""
