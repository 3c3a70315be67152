"""The apposition detector for written text."""
