"""Where a closed compound of a language such as German, Dutch or Finnish could come apart."""

from collections.abc import Iterator, Sequence

LONGEST_COMPOUND = 60
LINKS = ("", "s", "n", "e", "es", "en")


def cuts(word: str, shortest: int, links: Sequence[str] = LINKS) -> Iterator[tuple[str, str]]:
    """Each first part and head of at least `shortest` letters. A linking letter or two between them is left out."""
    if len(word) <= LONGEST_COMPOUND and word.isalpha():
        for at in range(shortest, len(word) - shortest + 1):
            for link in links:
                if word.endswith(link, shortest, at):
                    yield word[: at - len(link)], word[at:]
