"""The workspace: Parquet tables, their manifests, and which of them are current."""
