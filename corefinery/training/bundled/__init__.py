"""Commands that rebuild what `corefinery/data` holds."""
