"""Find the key for a model, and keep it out of whatever a service sends back."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from loop.errors import InputError
from loop.providers.settings import Settings
from loop.records.text import one_line, well_formed

_CREDENTIAL = re.compile(r"auth|key|token|secret|passw|cookie|sig|code", re.I)
# OpenAI's SDK takes a token that it fetched out of its errors, so that one is known by its shape.
_TOKEN = re.compile(
    r"(?i:(?<=bearer )|(?<=bearer%20))(?=\S{0,99}\d)[\w.~+/=%-]{12,}|eyJ[\w.-]{20,}"
)
_WORD_START = r"(?:(?<![A-Za-z])|(?<=\\[nrt])|(?<=%0[AD]))"
_ORDINARY_HEADER = re.compile(
    r"accept|con(tent|nection)|host|user-agent|trace|idempotency|x-stainless|x-amz-date|anthropic-",
    re.I,
)


def key_variable(provider: str, settings: Settings) -> str:
    """A vendor's own key never goes to another address."""
    usual = f"{'planloop' if settings.base_url else provider}_api_key".upper()
    return settings.key_variable or usual


def find_key(provider: str, settings: Settings) -> str | None:
    """The key that was given, or else the environment's."""
    return settings.api_key or os.environ.get(key_variable(provider, settings), "").strip() or None


def usable_key(provider: str, name: str, settings: Settings) -> str:
    """The key to send. Raises InputError if there is none and the service needs one."""
    variable, key = key_variable(provider, settings), find_key(provider, settings) or ""
    if not key and not settings.base_url:
        raise InputError(f"{name} needs a key. Set {variable}, or use --model local.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"The key in {variable} or api_key has stray characters. Copy it anew.")
    return key or "no-key"


@dataclass(frozen=True, repr=False)
class Secrets:
    """What a service was sent and might echo."""

    keys: frozenset[str]
    private: frozenset[str]
    """Values that may be keys, and may as well be words of a plan."""

    @classmethod
    def of(cls, key: str, url: str, settings: Settings) -> "Secrets":
        address = urlsplit(url)
        options = re.findall(r'[:,[] ?"([^"]{12,})"(?!:)', json.dumps(settings.options))
        known = cls(frozenset([key, unquote(address.password or "")]), frozenset(options))
        return known.and_those_in(dict(parse_qsl(address.query)))

    def and_those_in(self, sent: Mapping[str, object]) -> "Secrets":
        """With a request's headers, since a user's client may fetch a new token for each."""
        own = {
            n: v for n, v in sent.items() if isinstance(v, str) and not _ORDINARY_HEADER.match(n)
        }
        keys = (value.rpartition(" ")[2] for name, value in own.items() if _CREDENTIAL.search(name))
        private = (value for name, value in own.items() if value[11:] and name != "api-version")
        return Secrets(self.keys.union(keys), self.private.union(private))

    def from_answer(self, text: str) -> str:
        """The text without keys. A placeholder such as `ollama` is a word like any other."""
        return _hide(filter(_is_real, self.keys), text)

    def from_complaint(self, text: str) -> str:
        """A service's words on one short line, without anything that may be a secret."""
        text = one_line(well_formed(text[:100_000]))
        for key in self.keys:
            if key[3:] and not _is_real(key):
                text = re.sub(rf"{_WORD_START}{re.escape(key)}(?![A-Za-z])", "[hidden]", text)
        text = _hide(self.private, self.from_answer(text))[:2000]
        text = _TOKEN.sub("[hidden]", text)
        return "".join(filter(str.isprintable, text[:400])).rstrip(".") + "."


def _is_real(key: str) -> bool:
    return len(key) >= 16 or (len(key) >= 7 and not (key.isalpha() or key.isdigit()))


def _hide(secrets: Iterable[str], text: str) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = _spellings(secret).sub("[hidden]", text)
    return text


@lru_cache(maxsize=64)
def _spellings(secret: str) -> re.Pattern[str]:
    """The secret as it is, or as a URL, JSON or HTML escapes it, also across lines."""

    def spelled(character: str) -> str:
        code = ord(character)
        if character.isalnum():
            return rf"(?:{character}|\\u(?i:{code:04x}))"
        escapes = rf"%(?:25)?{code:02x}|\\{{1,4}}u{code:04x}|&#\w{{2,4}};"
        return rf"(?:\\{{0,4}}{re.escape(character)}|(?i:{escapes}))"

    return re.compile(r"(?:\s|\\n)?".join(map(spelled, secret)))
