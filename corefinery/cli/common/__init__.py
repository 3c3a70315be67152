"""What the commands share: options, running a flow, and printing."""
