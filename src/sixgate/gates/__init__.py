"""The six gates, the checks beyond them, and the verdict."""
