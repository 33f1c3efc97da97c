"""Chooses where a job's blocks run: on this machine's threads, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from crosspair.blas import one_blas_thread
from crosspair.errors import import_extra
from crosspair.workers import Progress, Workers


@contextmanager
def open_workers(threads: int | None, progress: Progress | None, scheduler: str | None) -> Iterator[Workers]:
    with one_blas_thread():
        if scheduler is None:
            yield Workers(threads, progress)
            return
        import_extra("distributed", "cluster")
        from crosspair.cluster.connection import connected
        from crosspair.cluster.tasks import Cluster

        with connected(scheduler) as (client, folder):
            yield Cluster(client, folder, threads, progress)
