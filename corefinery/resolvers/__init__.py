"""Resolvers: they choose mentions and link each to an antecedent."""
