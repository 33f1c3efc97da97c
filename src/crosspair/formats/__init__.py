"""The only code that touches bytes: a file per format."""
