"""Finds passages that were translated or copied from sources."""
