"""Starts the workbench on a socket."""

import ipaddress
import socket
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import NamedTuple

import uvicorn
from platformdirs import user_data_path

from crosspair.errors import CrosspairError
from crosspair.formats.cache import fingerprint
from crosspair.formats.run_folder import RECORD, read_record
from crosspair.lexicon.lexicon import Lexicon
from crosspair.report.marking import matching_words
from crosspair.resources import Resources
from crosspair.web.app import create_app
from crosspair.web.bench import Bench
from crosspair.web.guard import Access
from crosspair.web.messages import collecting_notes
from crosspair.web.pages import compile_templates
from crosspair.web.runner import Runner
from crosspair.web.work import Means
from crosspair.web.workspace import Project, Record, open_workspace
from crosspair.workers import Workers

USUAL_PORT = 8765


class Server(NamedTuple):
    bench: Bench
    access: Access
    listener: socket.socket
    page: str

    @property
    def address(self) -> str:
        return f"{self.page}?token={self.access.token}"

    @property
    def workspace(self) -> Path:
        return self.bench.workspace.folder

    @property
    def private(self) -> bool:
        return ipaddress.ip_address(self.listener.getsockname()[0]).is_loopback

    def run(self, open_browser: bool) -> None:
        if open_browser:
            Thread(target=webbrowser.open, args=[f"{self.page}?token={self.access.ticket}"], daemon=True).start()
        app = create_app(self.bench, self.access)
        config = uvicorn.Config(
            app, log_level="warning", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=3
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([self.listener])
        if running := self.bench.runner.current:
            running.stopping = True


@contextmanager
def open_server(
    host: str, port: int | None, workspace: Path | None, max_upload_mb: int, means: Means, folder: Path | None
) -> Iterator[Server]:
    """A server that is listening, with any `folder` of `crosspair align` as its first page."""
    if folder:
        read_record(folder)
    # A wrong setting fails now, and not in every job.
    Resources(vectors=means.vectors, encoder=means.encoder, workers=Workers(means.threads))
    with (
        open_workspace(workspace or user_data_path("crosspair", appauthor=False) / "workspace") as opened,
        _listen(host, port) as listener,
        collecting_notes() as notes,
    ):
        bench = Bench(opened, Runner(means, notes), max_upload_mb)
        path = f"/jobs/{_adopt(bench, folder.resolve()).id}" if folder else "/"
        # The first page should wait for neither kernels nor templates.
        matching_words([("word", "word")], lambda _: Lexicon.empty())
        compile_templates()
        address, port = listener.getsockname()[:2]
        shown = "localhost" if ipaddress.ip_address(address).is_unspecified else f"[{host}]" if ":" in host else host
        yield Server(bench, Access(host, port), listener, f"http://{shown}:{port}{path}")


def _adopt(bench: Bench, folder: Path) -> Project:
    """The same run of the same folder is the same project, so its decisions are still there."""
    id_ = fingerprint(folder / RECORD)[:12]
    known = id_ in bench.workspace and bench.workspace[id_].record.state == "done"
    record = Record("folder", folder.name, origin=str(folder))
    project = bench.workspace[id_] if known else bench.workspace.create(record, id_)
    bench.runner.start(project)
    return project


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        reason = str(error.strerror).partition(" (")[0]
        raise CrosspairError(f"Cannot listen on {host}:{port}: {reason}. Choose another --port or --host.") from error
    # Connections inherit this. Without it, a short answer can wait 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
