"""The detector over a neural encoder's token vectors, for writing and transcripts alike."""
