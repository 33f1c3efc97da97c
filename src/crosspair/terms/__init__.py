"""Terminology: aligning term lists, and extracting glossaries from text."""
