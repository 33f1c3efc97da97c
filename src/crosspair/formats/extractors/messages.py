"""What passes through the pipes of an extraction process: a JSON header and some bytes."""

import json
import struct
from typing import IO, Any

_SIZES = struct.Struct("<QQ")


def send(stream: IO[bytes], header: object, data: bytes = b"") -> None:
    encoded = json.dumps(header).encode()
    stream.writelines([_SIZES.pack(len(encoded), len(data)), encoded, data])


def receive(stream: IO[bytes]) -> tuple[Any, bytes] | None:
    """The next message, or None if the other end has gone."""
    if len(sizes := stream.read(_SIZES.size)) < _SIZES.size:
        return None
    header_size, data_size = _SIZES.unpack(sizes)
    header, data = stream.read(header_size), stream.read(data_size)
    return (json.loads(header), data) if len(header) + len(data) == header_size + data_size else None
