"""Times whole processes in turn, so that a ratio compares like with like."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

CROSSPAIR = Path(sys.executable).with_name("crosspair")

Command = Sequence[object]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.cpu_seconds:.2f} CPU s, {self.megabytes:.0f} MB"


def measure(command: Command, output: Path | None = None) -> Cost:
    """Run a command, with its standard output going to `output`."""
    # A child's peak memory starts from its parent's, so a small process starts the command.
    launcher = [sys.executable, "-S", __file__, output or os.devnull, *command]
    done = subprocess.run(list(map(str, launcher)), stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed")
    return Cost(*map(float, done.stdout.split()))


def side_by_side(commands: Mapping[str, Command], repeats: int) -> dict[str, Cost]:
    """The median cost of each command, over runs that alternate between them."""
    runs = [{name: measure(command) for name, command in commands.items()} for _ in range(repeats)]
    return {name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True))) for name in commands}


if __name__ == "__main__":
    with Path(sys.argv[1]).open("wb") as stream:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(sys.argv[2:], stdout=stream).pid, 0)
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
    sys.exit(bool(status))
