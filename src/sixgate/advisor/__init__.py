"""A second model that reviews each turn."""
