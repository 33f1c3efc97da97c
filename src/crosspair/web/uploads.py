"""Receives one file, straight into its job's folder."""

from fastapi import Request
from starlette.requests import ClientDisconnect

from crosspair.errors import InputError, OutputError
from crosspair.formats.limits import MEGABYTE
from crosspair.web.workspace import Project


class TooLargeError(InputError):
    """A job's files are over the limit."""


async def receive(request: Request, project: Project, slot: str, name: str, most_mb: int) -> None:
    def check(size: int) -> None:
        if project.uploaded + size > most_mb * MEGABYTE:
            raise TooLargeError(
                f"With {name}, the files are over {most_mb:,} MB, the limit for one job. "
                "Add fewer, or start the workbench with a higher --max-upload-mb."
            )

    path, written = project.place_for(slot, name), 0
    check(int(request.headers.get("content-length", 0)))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        stream = path.open("xb")
    except FileExistsError as error:
        raise InputError(f"Two files are called {name}. Rename one.") from error
    except OSError as error:
        raise OutputError(f"Cannot save {name}: {error.strerror}.") from error
    try:
        with stream:
            async for chunk in request.stream():
                check(len(chunk))
                project.uploaded += len(chunk)
                written += len(chunk)
                stream.write(chunk)
    except (OSError, ClientDisconnect, TooLargeError) as error:
        project.uploaded -= written
        path.unlink(missing_ok=True)
        if isinstance(error, TooLargeError):
            raise
        raise OutputError(f"Cannot save {name}: {getattr(error, 'strerror', 'the upload broke off')}.") from error
