"""Test, audit and guard DeepSeek Harness plugins."""

__version__ = "0.1.1"
