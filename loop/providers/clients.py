"""SDK clients: PlanLoop's own, with its address and proxy settled, and a copy of a user's."""

import os
import re
from collections.abc import AsyncIterator
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from loop.errors import InputError, kind_of
from loop.providers.exchange import is_async
from loop.providers.failures import Failure
from loop.providers.settings import Settings

_THIS_MACHINE = re.compile(r"(.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|::1")
_ROUTE = re.compile(r"/(chat/completions|v1/messages)/?$")
_MAX_ERROR_BYTES = 1_000_000


def address(vendor: str, settings: Settings) -> str:
    """Where requests go: by the settings, by the SDK's own variable, or to the vendor."""
    own = settings.base_url or os.environ.get(f"{vendor.upper()}_BASE_URL")
    return own or f"https://api.{vendor.lower()}.com"


def new_client(sdk: ModuleType, vendor: str, key: str, settings: Settings, **own: Any) -> Any:
    """An async client that does not retry by itself."""
    url = own.get("base_url") or address(vendor, settings)
    arguments: dict[str, Any] = {"api_key": key, "max_retries": 0, "timeout": settings.timeout}
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    headers = _headers(sdk, vendor, key) if settings.base_url else {}
    if settings.base_url or query:  # The SDKs would add their route after the query.
        bare = parts._replace(path=_ROUTE.sub("", parts.path), query="", fragment="")
        arguments |= {
            "base_url": bare.geturl(),
            "default_query": query,
            "default_headers": headers | ({"api-key": key} if "api-version" in query else {}),
        }
    if "http_client" not in own:
        arguments["http_client"] = _http_client(sdk, url)
    return getattr(sdk, f"Async{vendor}")(**arguments | own)


def provider_of(client: Any) -> str:
    """Whose API a user's client speaks. Raises InputError if it is no SDK's client."""
    if hasattr(client, "with_options") and not isinstance(client, type):
        for provider, resource in (("openai", "chat"), ("anthropic", "messages")):
            if hasattr(client, resource):
                return provider
    raise InputError(
        "client: give a client of the openai or anthropic package, such as AsyncAzureOpenAI(...)."
    )


def borrowed(client: Any, settings: Settings) -> Any:
    """A copy of a user's client that does not retry. It shares their pool of connections.

    An async connection works only in the event loop that opened it, so none is left in that pool.
    """
    headers = {"Connection": "close"} if is_async(client) else {}
    return client.with_options(max_retries=0, timeout=settings.timeout, default_headers=headers)


def proxy_variable(url: str) -> str | None:
    """The environment variable whose proxy a request to this address goes through."""
    if _is_direct(url):
        return None
    names = (f"{urlsplit(url).scheme}_proxy", "all_proxy")
    return next((n for name in names for n in (name, name.upper()) if os.environ.get(n)), None)


def _is_direct(url: str) -> bool:
    from urllib.request import proxy_bypass

    host = urlsplit(url).hostname or ""
    return bool(_THIS_MACHINE.fullmatch(host) or proxy_bypass(host))


def _headers(sdk: ModuleType, vendor: str, key: str) -> dict[str, Any]:
    """Keeps what the environment holds for the vendor away from any other address."""
    lines = os.environ.get(f"{vendor.upper()}_CUSTOM_HEADERS", "").splitlines()
    names = [line.partition(":")[0].strip() for line in lines if ":" in line]
    omitted = dict.fromkeys([*names, "OpenAI-Organization", "OpenAI-Project"], sdk.Omit())
    kept = {name: value for name, value in omitted.items() if name.lower() != "authorization"}
    return kept | {"Authorization": f"Bearer {key}"}


def _http_client(sdk: ModuleType, url: str) -> Any:
    import httpx2

    try:
        return sdk.DefaultAsyncHttpxClient(
            trust_env=not _is_direct(url),
            verify=httpx2.create_ssl_context(),
            event_hooks={"response": [_bound_error]},
        )
    except OSError as error:
        what = f"the certificates in SSL_CERT_FILE cannot be read ({kind_of(error)})"
        raise Failure(what, "Correct or unset it.", False, pointless=True) from None
    except (ImportError, ValueError, httpx2.InvalidURL):
        proxies = {name: url for name, url in os.environ.items() if name.lower().endswith("_proxy")}
        odd = [name for name, url in proxies.items() if re.match(r"(?!https?:)\w+://", url)]
        what = f"the proxy in {' or '.join(odd or proxies)} cannot be used"
        remedy = "Unset it, give an http:// proxy, or for socks5:// run: pip install socksio"
        raise Failure(what, remedy, False, pointless=True) from None


async def _bound_error(response: Any) -> None:
    """The SDKs read an error's body whole, however large it is."""
    import httpx2

    if response.is_success:
        return
    whole = response.stream

    class Start(httpx2.AsyncByteStream):
        async def __aiter__(self) -> AsyncIterator[bytes]:
            async for chunk in whole:
                yield chunk
                if response.num_bytes_downloaded > _MAX_ERROR_BYTES:
                    return

        async def aclose(self) -> None:
            await whole.aclose()

    response.stream = Start()
