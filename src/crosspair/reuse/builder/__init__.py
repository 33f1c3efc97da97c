"""Builds a corpus of translated reuse, after Asghari, Khoshnava, Fatemi and Faili (2015)."""
