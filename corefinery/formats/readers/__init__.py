"""One reader a format, and the registry that chooses among them."""
