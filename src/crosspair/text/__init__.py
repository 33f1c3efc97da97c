"""Documents and corpora: normalising, tokenising, splitting and language identification."""
