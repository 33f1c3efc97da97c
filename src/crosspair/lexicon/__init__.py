"""Word evidence, from spelling, co-occurrence, bitext, dictionaries and vectors, in one `Lexicon`."""
