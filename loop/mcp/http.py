"""Serve over HTTP: on loopback, or with a token."""

import hmac
import logging
import re
import socket
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Any

import uvicorn
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl

from loop.errors import InputError
from loop.mcp.app import build
from loop.mcp.workspace import Workspace
from loop.records.text import quoted

TOKEN_VARIABLE = "PLANLOOP_MCP_TOKEN"

_MAKE_ONE = 'python -c "import secrets; print(secrets.token_urlsafe())" makes one.'


@dataclass(frozen=True)
class Endpoint:
    """Where to listen. One that others could reach without a token cannot be made."""

    host: str
    port: int
    token: str = field(repr=False)

    def __post_init__(self) -> None:
        if self.token and not re.fullmatch(r"[!-~]{16,}", self.token):
            raise InputError(
                f"{TOKEN_VARIABLE}: should be 16 or more ASCII characters, with no space. "
                + _MAKE_ONE
            )
        if not (self.token or _is_loopback(self.host)):
            raise InputError(
                f"--host: {quoted(self.host)} is not a loopback address, so it needs a token. "
                f"Set {TOKEN_VARIABLE}; {_MAKE_ONE}"
            )

    @property
    def url_host(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    async def verify_token(self, token: str) -> AccessToken | None:
        """Called by the SDK with each request's bearer token."""
        if hmac.compare_digest(token.encode(), self.token.encode()):
            return AccessToken(token=token, client_id="planloop", scopes=[])
        return None


def serve(space: Workspace, endpoint: Endpoint) -> None:
    """Answer at /mcp until a signal comes."""
    server = build(space, **_auth(endpoint))
    app = server.streamable_http_app(transport_security=_browser_guard(endpoint))
    config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=2)
    with _listen(endpoint) as listener:
        url = f"http://{endpoint.url_host}:{listener.getsockname()[1]}/mcp"
        who = "callers with the token" if endpoint.token else "anyone on this machine"
        logging.getLogger("loop").info("Serving MCP at %s to %s.", url, who)
        uvicorn.Server(config).run([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _auth(endpoint: Endpoint) -> dict[str, Any]:
    # The SDK insists on an issuer. With no resource URL, it neither shows nor calls it.
    settings = AuthSettings(issuer_url=AnyHttpUrl("http://localhost"), resource_server_url=None)
    return {"token_verifier": endpoint, "auth": settings} if endpoint.token else {}


def _browser_guard(endpoint: Endpoint) -> TransportSecuritySettings:
    """Keep web pages out. With a token any Host will do, as a proxy or a DNS name needs."""
    names = ("localhost", "127.0.0.1", "[::1]", endpoint.url_host)
    hosts = [name + port for name in names for port in ("", ":*")]
    return TransportSecuritySettings(
        validate_host=not endpoint.token,
        allowed_hosts=hosts,
        allowed_origins=[f"http://{host}" for host in hosts],
    )


def _listen(endpoint: Endpoint) -> socket.socket:
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    try:
        listener = socket.create_server((endpoint.host, endpoint.port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {endpoint.url_host}:{endpoint.port} "
            f"({str(error.strerror).partition(' (')[0]}). Choose another --host or --port."
        ) from error
    # asyncio sets this only on sockets that it makes; without it a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
