"""The experiment of Ng (2007)."""
