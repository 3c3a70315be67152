"""Training the transcript parser on written text in speech style."""
