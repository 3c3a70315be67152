"""The evaluation of Ng (2007), "Shallow Semantics for Coreference Resolution"."""
