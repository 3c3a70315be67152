"""The apposition detector for transcripts."""
