"""Who is served: this site's own pages, under this computer's name; on a network, with a secret."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

KEY = "key"
MOST_BYTES = 2_000_000  # in a request
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guards:
    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret
        self._cookie = f"clubs-sim-{port}"  # cookies do not tell ports apart
        # Another site can point a name of its own at this computer, but not a bare address.
        address = r"\d+\.\d+\.\d+\.\d+" if secret else r"127\.0\.0\.1"
        self._host = re.compile(rf"(localhost|{address})(:{port})?", re.IGNORECASE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        has_key = self._is_secret(request.query_params.get(KEY, ""))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                (headers := MutableHeaders(scope=message)).update(_HEADERS)
                if has_key:
                    cookie = f"{self._cookie}={self._secret}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        if refused := self._refusal(request, has_key):
            return await PlainTextResponse(*refused, _HEADERS)(scope, receive, send)
        await self._app(scope, receive, with_headers)

    def _is_secret(self, given: str) -> bool:
        return bool(self._secret) and secrets.compare_digest(given.encode(), self._secret.encode())

    def _refusal(self, request: HTTPConnection, has_key: bool) -> tuple[str, int] | None:
        headers = request.headers
        if not self._host.fullmatch(host := headers.get("host", "")):
            return "Use the address that clubs-sim printed.", 400
        if self._secret and not (has_key or self._is_secret(request.cookies.get(self._cookie, ""))):
            return "Use the whole address that clubs-sim printed, or scan its code again.", 403
        # Browsers say where a request comes from in one of three ways.
        own = f"http://{host}"
        is_own = (
            headers.get("sec-fetch-site", "none") in ("none", "same-origin")
            and headers.get("origin", own) == own
            and headers.get("referer", f"{own}/").startswith(f"{own}/")
        )
        if not (is_own or has_key):  # whoever has the key may follow a link with it
            return "Other sites may not use this page. Type its address yourself.", 403
        if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > MOST_BYTES:
            return f"That is too long: the limit is {MOST_BYTES:,} bytes.", 413
        return None
