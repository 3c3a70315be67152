"""Arrow schemas, manifests and the workspace."""
