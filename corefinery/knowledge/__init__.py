"""What is known of words, for look-up: the lexicon, word tables and vectors."""
