"""What counts as a credential path, a secret or an allowed host."""
