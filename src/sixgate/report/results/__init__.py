"""Test results, rendered. Import from the modules, so that a command loads only the formats it uses.

One test:  `live.LiveGates`, `terminal.print_report`, `terminal.report_line`.
Many:      `summary.Summary`, `markdown.Markdown`, `junit.JUnit`, `page.Page`; each is a `rendering.Rendering`.
"""
