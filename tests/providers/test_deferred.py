"""What the batch services say of a call that got no HTTP response."""

import asyncio
import json
from dataclasses import asdict

import pytest

from loop import Call
from loop.providers.deferred import BATCH_SERVICES, CANCELLED, Submission
from loop.providers.failures import Failure, from_status
from loop.providers.forms import Form
from tests.batch import vendors
from tests.loopback import error
from tests.providers.hosted import OK

SCHEMA = {"type": "object", "properties": {"day": {"type": "string", "format": "date"}}}
CALL = Call(messages=[{"role": "user", "content": "When?"}], schema=SCHEMA)


@pytest.fixture
def server():
    with vendors.Vendors(lambda body: error(500, "It broke.")) as running:
        yield running


def fetched(adapter, size=1):
    """How many results a batch should have, and those that come."""

    async def fetch():
        service = BATCH_SERVICES[adapter.vendor.lower()](adapter)
        body = adapter.body(CALL, adapter.form_for(CALL))
        bodies = {f"call-{number}": body for number in range(size)}
        async with service.client:
            batch = await service.create(
                Submission("call", size, await service.upload(bodies)), bodies
            )
            closed = await service.ended(batch)
            return closed.items, [item async for item in service.items(batch)]

    return asyncio.run(fetch())


def failed_with(monkeypatch, code):
    line = {
        "custom_id": "call-0",
        "response": None,
        "error": {"code": code, "message": "It broke."},
    }
    monkeypatch.setattr(vendors, "_openai_results", lambda batch, good: [] if good else [line])


@pytest.mark.parametrize(
    ("vendor", "code"),
    [("openai", "request_timeout"), ("openai", "a_new_code"), ("anthropic", "api_error")],
)
def test_an_error_line_gives_the_services_reason_and_no_http_status(adapter, monkeypatch, code):
    failed_with(monkeypatch, code)
    _, [item] = fetched(adapter)
    with pytest.raises(Failure) as raised:
        adapter.read(item.body)
    assert (item.status, raised.value.what) == (200, f"{code}: It broke.")
    assert raised.value.transient


@pytest.mark.parametrize("vendor", ["openai"])
def test_a_cancelled_line_is_known_for_one(adapter, monkeypatch):
    failed_with(monkeypatch, "batch_cancelled")
    assert [item.status for item in fetched(adapter)[1]] == [CANCELLED]


def test_an_error_line_does_not_hide_that_an_answer_is_missing(adapter, server):
    answers = [vendors.EXPIRE, vendors.EXPIRE, OK]
    server.script, server.cut = lambda body: answers.pop(0), 1
    expected, items = fetched(adapter, size=3)
    assert len(items) < expected


def test_a_plainer_form_can_be_kept_as_json(adapter):
    plainer = adapter.form_for(CALL).after(from_status(400, "Invalid schema", {}))
    kept = Form(**json.loads(json.dumps(asdict(plainer))))
    assert adapter.body(CALL, kept) == adapter.body(CALL, plainer)
    assert '"date"' not in json.dumps(kept.schema)
