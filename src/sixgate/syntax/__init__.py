"""Shell, JavaScript and YAML, parsed."""
