from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crosspair.documents import repeats
from crosspair.text.corpus import Corpus
from crosspair.workers import Workers


@given(st.lists(st.tuples(st.text("ab \n", max_size=12), st.booleans()), min_size=1, max_size=20), st.integers(1, 60))
def test_line_repeats_count_the_lines_of_the_wanted_documents(documents, step):
    texts, wanted = zip(*documents, strict=True)
    lines = [[tuple(line.split()) for line in text.split("\n")] for text in texts]
    counts = Counter(line for own, is_wanted in zip(lines, wanted, strict=True) if is_wanted for line in own)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(repeats, "PASS_BYTES", step)
        found = repeats.line_repeats(Corpus.from_texts(texts), np.array(wanted), Workers(1))
    assert found.values.tolist() == [max(counts[line], 1) for own in lines for line in own for _ in line]
