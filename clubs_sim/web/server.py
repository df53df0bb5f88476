"""The routes, and serving them."""

import logging
import secrets
import socket
import threading
import webbrowser
from contextvars import Context

import segno
import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from clubs_sim.inputs.errors import InputError
from clubs_sim.model.options import Rules
from clubs_sim.web import advising, playing, reviewing, table
from clubs_sim.web.folder import Folder
from clubs_sim.web.guards import KEY, Guards
from clubs_sim.web.site import Screen, Site, Visit, endpoint, refusal

_LOOPBACK = "127.0.0.1"


def _home(visit: Visit) -> Screen:
    return (advising.advise if visit.site.has_rules else table.show)(visit)


_ROUTES = {
    "GET /": _home,
    "GET /cards.svg": table.cards,
    "GET /table": table.show,
    "POST /table": table.save,
    "GET /table/card.pdf": table.card_file,
    "GET /advise": advising.advise,
    "GET /play": playing.lobby,
    "POST /play": playing.begin,
    "GET /play/{name}": playing.show,
    "POST /play/{name}": playing.act,
    "GET /review": reviewing.listing,
    "POST /review": reviewing.upload,
    "GET /review/{name}": reviewing.show,
    "GET /review/{name}/file": reviewing.download,
    "POST /review/{name}/delete": reviewing.delete,
}


def application(site: Site, port: int, secret: str = "") -> Starlette:
    routes = [
        Route(path, endpoint(site, screen), methods=[method])
        for line, screen in _ROUTES.items()
        for method, path in [line.split()]
    ]
    return Starlette(
        routes=[*routes, Mount("/static", StaticFiles(packages=[(__package__, "static")]))],
        middleware=[Middleware(Guards, port=port, secret=secret)],
        exception_handlers={404: lambda *_: refusal("There is no such page.", 404)},
    )


def _network_address() -> str:
    """The one by which this computer would reach others. Nothing is sent to find it."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))
        except OSError:
            raise InputError("--lan needs a network, and this computer is on none") from None
        return str(probe.getsockname()[0])


def serve(rules: Rules | None, port: int, is_on_lan: bool, opens_browser: bool) -> None:
    host, secret = (_network_address(), secrets.token_urlsafe(16)) if is_on_lan else (_LOOPBACK, "")
    try:
        listener = socket.create_server(("" if is_on_lan else _LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot use port {port}: {error.strerror}; give another --port") from None
    with listener, Site(Folder.of_user(), rules) as site:
        port = listener.getsockname()[1]
        address = f"http://{host}:{port}/" + (f"?{KEY}={secret}" if secret else "")
        print(f"Open this address in your browser. Ctrl-C stops the server.\n{address}", flush=True)
        if secret:
            print(
                "Or scan this with a phone on the same network. Whoever has it can see your games."
            )
            segno.make_qr(address).terminal(compact=True)
        print(f"Your games are kept in {site.folder.path}", flush=True)
        if opens_browser:  # on a thread, for a browser in the terminal would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(
            application(site, port, secret),
            log_level=logging.ERROR,
            proxy_headers=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=2,
        )
        # A context of its own, in which messages do not speak of flags.
        Context().run(uvicorn.Server(config).run, [listener])
