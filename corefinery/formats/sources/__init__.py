"""Where bytes are: paths, URLs, archives and downloads."""
