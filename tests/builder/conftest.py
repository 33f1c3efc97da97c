import random

import pytest

TOPICS = 3


def word(number, letters):
    """Two made-up languages that share no letter, so that only the bitext can pair their words."""
    consonants, vowels = letters
    return "".join(consonants[number // 6**place % 6] + vowels[place % 2] for place in range(3))


class Languages:
    """Each topic has 60 words of its own, and all share 20 more."""

    def __init__(self):
        self.random = random.Random(0)

    def pair(self, topic):
        numbers = self.random.sample(range(20 + 60 * topic, 80 + 60 * topic), self.random.randint(5, 9))
        numbers += self.random.sample(range(20), 2)
        sides = ([word(7 * n % 211, ("bdfgkz", "ai")) for n in numbers], [word(n, ("lmnrvt", "ou")) for n in numbers])
        return tuple(" ".join(side).capitalize() + "." for side in sides)

    def pages(self, count, side, sentences=40):
        return [
            {
                "id": f"{'xy'[side]}{number}",
                "text": " ".join(self.pair(number % TOPICS)[side] for _ in range(sentences)),
                "categories": [f"topic {number % TOPICS}"],
            }
            for number in range(count)
        ]

    def bitext(self, count):
        return [self.pair(number % TOPICS) for number in range(count)]


@pytest.fixture(scope="session")
def new_languages():
    return Languages


@pytest.fixture
def languages():
    return Languages()
