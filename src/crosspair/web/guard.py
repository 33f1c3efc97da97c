"""Lets in only the browser that has the access token, and only from the workbench's own pages."""

import ipaddress
import secrets
import socket
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crosspair.web.messages import request_notes

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Access:
    def __init__(self, host: str, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so the address that opens one works only once.
        self.ticket = secrets.token_urlsafe(24)
        self.cookie = f"crosspair-{port}"  # browsers share cookies between ports
        self._everywhere = (address := _address(host)) is not None and address.is_unspecified
        self._names = {host.lower(), "localhost", "127.0.0.1", "::1"}
        if self._everywhere:
            self._names.add(socket.gethostname().lower())

    def answers_to(self, host: str) -> bool:
        """Any other name may be a web site's, pointed at this machine."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return name in self._names or (self._everywhere and _address(name) is not None)

    def admits(self, given: str) -> bool:
        if secrets.compare_digest(given.encode(), self.ticket.encode()):
            self.ticket = secrets.token_urlsafe(24)
            return True
        return secrets.compare_digest(given.encode(), self.token.encode())


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, access = HTTPConnection(scope), self._access
        arriving = scope["method"] == "GET" and access.admits(request.query_params.get("token", ""))
        refusal = self._refusal(request, arriving)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if arriving and not refusal:
                    headers.append("Set-Cookie", f"{access.cookie}={access.token}; Path=/; HttpOnly; SameSite=Strict")
            await send(message)

        request_notes.set([])
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection, arriving: bool) -> PlainTextResponse | None:
        headers, access = request.headers, self._access
        if not access.answers_to(host := headers.get("host", "")):
            return PlainTextResponse("The workbench does not answer to this host name.", 403)
        linked_from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not arriving
        if linked_from_elsewhere or headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The workbench refuses requests from other sites.", 403)
        if not (arriving or access.admits(request.cookies.get(access.cookie, ""))):
            return PlainTextResponse("Open the address that “crosspair serve” printed. It changes at each start.", 401)
        return None


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None
