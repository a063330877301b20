"""Test results, rendered. Import from the modules, so that a command loads only the formats it uses.

One test: `live.LiveGates`, `terminal.print_report`, `terminal.report_line`.
Many, each a `rendering.Rendering`: `summary.Summary`, `markdown.Markdown`, `junit.JUnit`, `page.Page`.
"""
