"""The types that every layer passes around, with errors, limits and array helpers."""
