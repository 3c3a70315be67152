"""The experiment on appositions in speech."""
