"""Running flows: once for a command, or served with a schedule. Start at `launching`."""
