"""The stages of the two papers' experiments, each with its workers' part and its report."""
