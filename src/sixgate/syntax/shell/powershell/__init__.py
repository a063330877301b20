"""PowerShell: tree-sitter finds the statements and expressions, and tables say what cmdlets do."""
