"""Search in one language for documents in another."""
