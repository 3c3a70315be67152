"""Learning machinery that knows no linguistics: feature columns, trees, tensors, encoders."""
