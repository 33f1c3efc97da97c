"""Documents that cover one subject without translating each other."""
