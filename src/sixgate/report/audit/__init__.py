"""An audit's report as a terminal card, Markdown and SARIF."""
