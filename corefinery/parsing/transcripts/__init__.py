"""The bundled parser for uncased, unpunctuated transcripts."""
