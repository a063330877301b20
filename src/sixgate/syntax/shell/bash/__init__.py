"""Bash: tree-sitter finds the statements, and their words are expanded as the shell would."""
