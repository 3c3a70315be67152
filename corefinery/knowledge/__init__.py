"""What is known about words: induced from text, learned from labels, or shipped."""
