"""Threads, compiled kernels and shared files."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import crosspair
from crosspair import spill
from crosspair.blas import one_blas_thread

parcels = pytest.importorskip("crosspair.cluster.parcels", reason="the 'cluster' extra is absent")


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if "numpy" in library["filepath"]}


def test_the_callers_blas_threads_come_back():
    with threadpool_limits(2):
        before = blas_threads()
        with one_blas_thread():
            with one_blas_thread():
                pass
            assert blas_threads() <= {1}
        assert blas_threads() == before


def test_scores_do_not_depend_on_blas_threads(data):
    sides = [data / "docs" / "wiki-de" / f"{side}.jsonl.gz" for side in ("src", "tgt")]
    with threadpool_limits(1):
        alone = crosspair.align_documents(*sides).rows
    with threadpool_limits(2):
        assert crosspair.align_documents(*sides).rows == alone


def test_a_compiled_kernel_loads_without_the_compiler():
    code = "import sys; from crosspair.text.tokenise import words_of; "
    code += "print(words_of('A b'), 'numba.np.arraymath' in sys.modules)"
    runs = [subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True) for _ in range(2)]
    assert runs[1].stdout == "['a', 'b'] False\n"


@given(start=st.integers(0, 400), step=st.sampled_from([1, 1, 2]))
def test_a_view_of_a_shared_file_travels_without_a_copy(tmp_path_factory, start, step):
    folder, values = tmp_path_factory.mktemp("shared"), np.arange(spill.MEMORY_BYTES // 4 + 500, dtype=np.int32)
    growing = spill.GrowingArray(np.int32, folder)
    growing.append(values)
    sender = parcels.Sender(folder)
    parcel, held = sender.task(growing.finish()[start::step])
    assert len(parcel) < 1000
    assert len(list(folder.iterdir())) == step
    assert np.array_equal(parcels.unpacked(parcel), values[start::step])
    del held
    assert not list(folder.iterdir())


def test_a_workers_large_result_is_a_file_until_it_is_dropped(tmp_path):
    values = np.arange(parcels.SHARED_BYTES).reshape(-1, 4).T
    received, small = parcels.unpacked(parcels.Sender(tmp_path).answering()((values, values[0, :3])))
    assert np.array_equal(received, values)
    assert small.tolist() == [0, 4, 8]
    assert len(list(tmp_path.iterdir())) == 1
    del received
    assert not list(tmp_path.iterdir())
