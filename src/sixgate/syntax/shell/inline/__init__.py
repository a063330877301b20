"""Inline code, such as `python -c`: the paths, hosts and commands that its strings name."""
