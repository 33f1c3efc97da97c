"""Text as a server sent it."""

from crosspair.formats.files import detect_encoding


def text_of(data: bytes, encoding: str | None) -> str:
    """As in a browser, a stray byte in a page whose encoding is stated spoils only itself."""
    return data.decode(encoding or detect_encoding(data, "the content"), "replace")
