"""Run a command confined and bounded, and stop it."""
