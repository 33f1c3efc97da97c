"""`crosspair serve`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from crosspair.cli import options


def serve(
    folder: Annotated[Path | None, Argument(help="A result of `crosspair align` to open for review.")] = None,
    port: Annotated[int | None, Option(min=0, max=65535, help="Default: 8765, or else any free port.")] = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    workspace: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where uploads and decisions are kept. Default: your data folder.")
    ] = None,
    max_upload_mb: Annotated[int, Option(metavar="MB", min=1, help="The most that one job's files may hold.")] = 1024,
    browser: Annotated[bool, Option(help="Open the page in your browser, if started from a terminal.")] = True,
    vectors: options.Vectors = None,
    encoder: options.Encoder = None,
    threads: options.Threads = None,
) -> None:
    """Open the workbench: run any job, check and correct the result, and export it, in your browser."""
    from crosspair.web.server import open_server
    from crosspair.web.work import Means

    with open_server(host, port, workspace, max_upload_mb, Means(vectors, encoder, threads), folder) as server:
        print(server.address, flush=True)
        print(f"Open this address. Your work is saved in {server.workspace}. Press Ctrl+C to stop.", file=sys.stderr)
        if not server.private:
            print(f"Other machines can reach {host}, and the connection is not encrypted.", file=sys.stderr)
        server.run(browser and sys.stdout.isatty())
