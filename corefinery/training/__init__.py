"""Training models, and rebuilding those that are bundled."""
