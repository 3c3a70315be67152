"""The system that scores both phrases of an apposition together: the paper's future work."""
