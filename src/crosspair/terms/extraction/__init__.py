"""Finding terms in running text, and pairing them."""
