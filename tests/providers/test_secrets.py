import json
import logging
import re
from urllib.parse import quote

import pytest

from loop import ModelError
from tests.loopback import Answer, error
from tests.providers.hosted import PLANS

KEY = "sk-dummy/0123456789+abcdef=="
SPELLINGS = [
    f"Bearer\n{KEY}",
    f"Bearer\\n{KEY}",
    f"Bearer%20{quote(KEY, safe='')}",
    f"x{KEY}x",
    quote(quote(KEY, safe="")),
    KEY.replace("/", "\\/").replace("=", "\\u003d").replace("+", "&#43;"),
    f"{KEY[:14]}\n{KEY[14:]}",
]
ECHO = " ".join(SPELLINGS)


def leaks(*texts):
    """A hash, a run's id or a time may hold a part of the key by chance."""
    text = re.sub(r"[0-9a-f]{64}|\d{8}-\d{6}-\d{6}-\w{6}|:\d\d\.\d{6}", "", " ".join(texts))
    return [part for part in ("dummy", "56789", "abcdef") if part in text]


def on_disk(result):
    return " ".join(path.read_text() for path in result.path.iterdir())


@pytest.mark.parametrize(
    "failure",
    [
        error(401, ECHO),
        error(503, "x" * 385 + KEY),
        error(403, {"header": ECHO}),
        error(403, "Provider returned error", metadata={"raw": json.dumps({"error": ECHO})}),
        Answer(status=401, body=ECHO.encode()),
        Answer(body={"error": {"message": ECHO}}),
        Answer(edit=lambda _: [b"data: %b\n\n" % json.dumps({"error": ECHO}).encode()]),
        Answer(headers={f"Bad Header {KEY}": "x"}),
    ],
    ids=["message", "at the cut", "nested", "upstream", "bare", "under 200", "event", "header"],
)
def test_no_spelling_of_the_key_leaves_an_error(run, caplog, failure):
    caplog.set_level(logging.INFO, "loop")
    with pytest.raises(ModelError) as raised:
        run(lambda body: failure, api_key=KEY)
    assert "[h" in str(raised.value)
    assert not leaks(str(raised.value), on_disk(raised.value.result), caplog.text)
    assert (raised.value.__cause__, raised.value.__context__) == (None, None)


@pytest.mark.parametrize("streams", [True, False])
def test_no_field_of_a_reply_carries_the_key(run, streams):
    ids = {"request-id": KEY, "x-request-id": KEY}
    script = [
        Answer(ECHO, "refusal", streams=streams),
        Answer(f"{ECHO} {PLANS}", piece=5, headers=ids, fields={"model": KEY}, streams=streams),
    ]
    assert not leaks(on_disk(run(script, api_key=KEY)))


def test_a_short_key_an_option_and_an_address_are_hidden_in_errors(run, server, vendor):
    with pytest.raises(ModelError) as raised:
        run(
            [error(400, "bad:\\nsesame upstream-secret-value ?code=in-the-address")],
            api_key="sesame",
            base_url=server.base_url(vendor) + "?code=in-the-address",
            options={"via": {"key": "upstream-secret-value"}},
        )
    assert "bad:\\n[hidden] [hidden] ?code=[hidden]" in raised.value.result.error


def test_a_placeholder_key_stays_a_word_of_the_plans(run):
    assert "library" in str(run([PLANS], api_key="library").plans)
