"""The browser workbench: runs the library's jobs, and keeps what a reviewer decides about their results."""
