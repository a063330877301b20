"""The DSH bundle that users install, and its bridge to Python."""
