"""Text from the bytes of one file. Each module defines `text_of(data, encoding)`, and runs in a process of its own.

An extractor raises `InputError` with the reason alone, since it does not know where the bytes came from.
"""
