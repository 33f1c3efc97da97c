"""Time `crosspair docs` on a set and a tenth of it, then on a Dask scheduler with two workers, and with one killed.

`synthetic.py` makes the sets. Private memory leaves out mapped files, which the system can drop and read again.
"""

import argparse
import filecmp
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from distributed import Client
from timing import CROSSPAIR

from crosspair import evaluate_pairs

DASK = CROSSPAIR.with_name("dask")
LOOPBACK = "--host", "127.0.0.1", "--no-dashboard"
_SAMPLE_SECONDS = 0.1


class Cluster(NamedTuple):
    address: str
    workers: list[psutil.Process]


@contextmanager
def two_workers(scratch: Path) -> Iterator[Cluster]:
    with ExitStack() as stack:

        def start(*arguments: object) -> psutil.Process:
            process = stack.enter_context(subprocess.Popen([DASK, *map(str, arguments)], stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        file = Path(tempfile.mkdtemp(dir=scratch), "scheduler.json")
        start("scheduler", *LOOPBACK, "--port", 0, "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        with Client(scheduler_file=file) as client:
            address = client.scheduler.address
            options = "--nthreads", 1, "--memory-limit", 0, "--no-nanny"  # without a nanny, a killed worker stays dead
            workers = [start("worker", address, *LOOPBACK, *options) for _ in range(2)]
            client.wait_for_workers(2)
        yield Cluster(address, workers)


def run(name: str, folder: Path, output: Path, cluster: Cluster | None = None, kill_at: float = 0) -> float:
    """Print a row of the table, and return the seconds."""
    where = ["--scheduler", cluster.address] if cluster else []
    start = time.perf_counter()
    command = psutil.Popen([CROSSPAIR, "docs", folder / "src", folder / "tgt", *where, "-q", "-o", output])
    watched = [command, *(cluster.workers if cluster else ())]
    peaks = [(0, 0)] * len(watched)
    while command.poll() is None:
        for at, process in enumerate(watched):
            with suppress(psutil.Error):
                memory = process.memory_info()
                peaks[at] = max(peaks[at][0], memory.rss), max(peaks[at][1], memory.rss - memory.shared)
        if 0 < kill_at < time.perf_counter() - start:
            watched[-1].kill()
            kill_at = 0
        time.sleep(_SAMPLE_SECONDS)
    seconds = time.perf_counter() - start
    if command.returncode:
        raise SystemExit(f"{name} failed")
    own, *workers = (f"{whole / 1e9:.1f} ({private / 1e9:.1f})" for whole, private in peaks)
    f1 = evaluate_pairs(output, folder / "gold.tsv").f1
    print(f"| {name} | {seconds:.1f} | {own} | {', '.join(workers)} | {f1:.3f} |", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tenth", type=Path, help="holds the folders src and tgt, and gold.tsv")
    parser.add_argument("whole", type=Path, help="the same, ten times as large")
    arguments = parser.parse_args()
    print("| Run | Seconds | Command, GB (private) | Workers, GB (private) | F1 |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        local, spread, killed = (scratch / f"{run_name}.tsv" for run_name in ("local", "spread", "killed"))
        tenth = run("A tenth, on threads", arguments.tenth, local)
        whole = run("Whole, on threads", arguments.whole, local)
        with two_workers(scratch) as cluster:
            seconds = run("Whole, on two Dask workers", arguments.whole, spread, cluster)
        with two_workers(scratch) as cluster:
            run("The same, one killed midway", arguments.whole, killed, cluster, kill_at=seconds / 2)
        same = all(filecmp.cmp(local, other, shallow=False) for other in (spread, killed))
    print(f"\nTime grows {whole / tenth:.1f} times. Dask takes {seconds / whole:.2f} times as long.")
    print("The three outputs are the same, byte for byte." if same else "The outputs DIFFER.")


if __name__ == "__main__":
    main()
