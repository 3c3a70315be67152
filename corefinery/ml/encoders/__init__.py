"""Finding, loading and running a pretrained transformer."""
