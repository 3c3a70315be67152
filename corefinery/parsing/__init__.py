"""Parser adapters, each of which gives Universal Dependencies."""
