"""The options for strictness and limits, which are added to every command here."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from crosspair.errors import CrosspairError
from crosspair.formats.limits import DEFAULTS, SkippedInput, reading

PANEL = "Bad and oversized input"

Command = Callable[..., None]


def add_reading_options(app: Typer) -> None:
    """Give the options to all of an application's commands, in its groups too."""
    for command in app.registered_commands:
        command.callback = command.callback and _with_options(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            add_reading_options(group.typer_instance)


def _option(*names: str, metavar: str | None = None, help: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel=PANEL)


@contextmanager
def _reading(
    paths: list[Path],
    *,
    strict: Annotated[bool, _option("--strict", help="Stop at the first input that cannot be read.")] = False,
    skipped: Annotated[Path | None, _option(metavar="FILE", help="List every input left out, and why.")] = None,
    max_document_mb: Annotated[
        float, _option(metavar="MB", help="The largest document, line or workbook to read.")
    ] = DEFAULTS.max_document_mb,
    max_expansion: Annotated[
        float, _option(metavar="TIMES", help="How far a compressed file may grow.")
    ] = DEFAULTS.max_expansion,
    max_nesting: Annotated[
        int, _option(metavar="N", help="How deep archives may lie in one another.")
    ] = DEFAULTS.max_nesting,
    max_seconds: Annotated[
        float, _option(metavar="S", help="The longest that extracting one document may take.")
    ] = DEFAULTS.max_seconds,
) -> Iterator[None]:
    from crosspair.formats.output import check_distinct
    from crosspair.formats.table_output import check_table_output, write_table

    if skipped:
        check_table_output(skipped, paths)
        check_distinct([skipped, *{path.resolve() for path in paths}])
    block = reading(
        strict=strict,
        max_document_mb=max_document_mb,
        max_expansion=max_expansion,
        max_nesting=max_nesting,
        max_seconds=max_seconds,
    )
    listed: list[SkippedInput] = []
    try:
        with block as listed:
            yield
    except CrosspairError:
        if skipped and listed:  # the list is most wanted when the skips ended the run
            write_table(skipped, SkippedInput._fields, listed)
        raise
    if skipped:
        write_table(skipped, SkippedInput._fields, listed)


_ADDED = list(inspect.signature(_reading).parameters.values())[1:]


def _with_options(command: Command) -> Command:
    signature = inspect.signature(command, eval_str=True)

    @wraps(command)
    def wrapped(**given: Any) -> None:
        settings = {parameter.name: given.pop(parameter.name) for parameter in _ADDED}
        values = (item for value in given.values() for item in (value if isinstance(value, list) else [value]))
        with _reading([value for value in values if isinstance(value, Path)], **settings):
            command(**given)

    parameters = [*signature.parameters.values(), *_ADDED]
    wrapped.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    wrapped.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapped
