"""The extraction process: answers batches of requests until its input closes."""

import faulthandler
import math
import os
import signal
import sys
import time
from importlib import import_module

from crosspair.errors import InputError
from crosspair.formats.extractors.messages import receive, send
from crosspair.formats.limits import MEGABYTE, Limits, check_document_size, reading

_LEAST_MEMORY = 1536 * MEGABYTE
_MEMORY_PER_BYTE = 6
_GRACE_SECONDS = 0.05  # winding the watchdog for each document would cost as much as reading a small one
_YEAR = 365 * 24 * 3600


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the C library to return
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not mix with the answers
    while message := receive(requests):
        (values, count), _ = message
        limits = Limits(*values)
        _limit_memory(max(_LEAST_MEMORY, _MEMORY_PER_BYTE * limits.document_bytes))
        batch = [receive(requests) for _ in range(count)]
        wound = -math.inf
        with reading(**limits._asdict()):
            for (kind, encoding), data in filter(None, batch):
                if time.monotonic() > wound + _GRACE_SECONDS:
                    # This watchdog needs neither the interpreter nor a living parent.
                    faulthandler.dump_traceback_later(min(limits.max_seconds + _GRACE_SECONDS, _YEAR), exit=True)
                    wound = time.monotonic()
                send(answers, *_answer(kind, encoding, data))
                answers.flush()
        faulthandler.cancel_dump_traceback_later()


def _answer(kind: str, encoding: str | None, data: bytes) -> tuple[str | None, bytes]:
    """The reason for failing, or else the text."""
    try:
        text = import_module(f"{__package__}.{kind}").text_of(data, encoding).encode("utf-8", "replace")
        check_document_size(len(text), "its text")
    except InputError as error:
        return str(error).removesuffix("."), b""
    except UnicodeError as error:
        return f"cannot be read as text ({error}). Name its encoding with --encoding", b""
    except MemoryError:
        return "needs more memory than one document may use. Split it, or raise --max-document-mb", b""
    except Exception as error:  # parsers fail in many ways on damaged files, and none of them may end the run
        return f"damaged, or not the format that its name says ({' '.join(str(error).split()) or repr(error)})", b""
    return None, text


def _limit_memory(size: int) -> None:
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_AS)
        resource.setrlimit(resource.RLIMIT_AS, (size if most == resource.RLIM_INFINITY else min(size, most), most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the user's text


main()
