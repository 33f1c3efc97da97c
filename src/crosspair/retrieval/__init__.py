"""The inverted index and the search for the best few documents in it."""
