"""JavaScript and TypeScript, read on demand.

Nothing here walks a whole tree. A text search finds the few names of interest, `flow` follows a value
forward to where it is used, and `evaluate` works backward from an expression to what it may be.
"""
