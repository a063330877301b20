"""Which tool calls need a person's approval."""
