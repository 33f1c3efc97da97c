"""A real scheduler and two worker processes, on loopback."""

import json
import socket

import pytest

import crosspair
from crosspair import CrosspairError, spill
from crosspair.formats import folder_shards
from crosspair.retrieval import sharded

distributed = pytest.importorskip("distributed", reason="the 'cluster' extra is absent")

OPTIONS = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0, "silence_logs": 50}


@pytest.fixture(scope="module")
def dask():
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **OPTIONS) as started:
        yield started


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    monkeypatch.setattr("crosspair.cluster.parcels.SHARED_BYTES", 2000)
    monkeypatch.setattr(spill, "MEMORY_BYTES", 2000)
    monkeypatch.setattr(folder_shards, "SHARD_BYTES", 1)
    monkeypatch.setattr(sharded, "SHARD_DOCUMENTS", 300)


@pytest.fixture
def folders(news, tmp_path):
    """Two folders of several JSONL files each."""
    for language in ("fr", "en"):
        (tmp_path / language).mkdir()
        lines = news(language)
        records = [json.dumps({"id": at, "text": " ".join(lines[at : at + 2])}) for at in range(0, 1900, 2)]
        for part in range(4):
            (tmp_path / language / f"{part}.jsonl").write_text("\n".join(records[part::4]))
    return tmp_path / "fr", tmp_path / "en"


@pytest.mark.parametrize("batch_bytes", [200_000, 10**9])
def test_the_whole_job_gives_the_same_files(dask, folders, tmp_path, monkeypatch, batch_bytes):
    monkeypatch.setattr("crosspair.sentences.engine.BATCH_BYTES", batch_bytes)
    crosspair.align(*folders, tmp_path / "local")
    crosspair.align(*folders, tmp_path / "spread", scheduler=dask.scheduler_address)
    files = [file for file in (tmp_path / "local").iterdir() if file.is_file()]
    assert len(files) == 9
    for file in files:
        assert file.read_bytes() == (tmp_path / "spread" / file.name).read_bytes(), file.name
    assert dask.scheduler.n_tasks > 20


def test_a_lexicon_is_the_same(dask, news):
    bitext = list(zip(news("fr"), news("en"), strict=True))
    spread = crosspair.learn_lexicon(bitext, scheduler=dask.scheduler_address)
    assert spread.to_frame().equals(crosspair.learn_lexicon(bitext).to_frame())


def test_an_index_is_the_same(dask, folders, tmp_path):
    local = crosspair.Index.build(folders[1], tmp_path / "local")
    spread = crosspair.Index.build(folders[1], tmp_path / "spread", scheduler=dask.scheduler_address)
    assert list(spread.search("élections présidentielles")) == list(local.search("élections présidentielles"))


def test_reuse_is_the_same(dask, news):
    suspicious = {"thesis": " ".join(news("fr")[300:330] + news("fr")[20:32])}
    sources = {str(at): " ".join(news("en")[at : at + 50]) for at in range(0, 200, 50)}
    spread = crosspair.detect_reuse(suspicious, sources, scheduler=dask.scheduler_address)
    assert len(spread) == 1
    assert list(spread) == list(crosspair.detect_reuse(suspicious, sources))


def test_a_killed_worker_changes_nothing(dask, folders):
    killed = []

    def kill_one(stage, done, total):
        if stage == "Learning words, round 2" and not killed:
            killed.append(dask.workers[0].process.process)
            killed[0].kill()

    spread = crosspair.align_documents(*folders, scheduler=dask.scheduler_address, progress=kill_one)
    assert killed
    assert spread.rows == crosspair.align_documents(*folders).rows


def test_a_lost_scheduler_is_named_and_leaves_no_text_behind(folders, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("crosspair.cluster.connection._CONNECT_SECONDS", 2)
    with distributed.LocalCluster(n_workers=1, **OPTIONS) as doomed:

        def stop(stage, done, total):
            if stage == "Indexing" and not done:
                doomed.close()

        with pytest.raises(CrosspairError, match="scheduler was lost"):
            crosspair.align_documents(*folders, scheduler=doomed.scheduler_address, progress=stop)
    assert not list(tmp_path.glob("crosspair-*"))


def test_another_version_is_named(dask, folders, monkeypatch):
    monkeypatch.setattr(crosspair, "__version__", "9.9")
    with pytest.raises(CrosspairError, match=r"has crosspair 0\..*, not 9\.9"):
        crosspair.align_documents(*folders, scheduler=dask.scheduler_address)


def test_a_scheduler_that_does_not_answer_is_named(folders, monkeypatch):
    monkeypatch.setattr("crosspair.cluster.connection._CONNECT_SECONDS", 1)
    with socket.socket() as unused, pytest.raises(CrosspairError, match="No Dask scheduler answers"):
        unused.bind(("127.0.0.1", 0))
        crosspair.align_documents(*folders, scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
