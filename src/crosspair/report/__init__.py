"""Self-contained HTML pages. The workbench shows the same views."""
