import pytest

from loop import PlanLoop
from loop.providers import service
from loop.providers.registry import PROVIDERS
from loop.providers.settings import Settings
from tests.loopback import KEY
from tests.providers.hosted import NAMES
from tests.samples import REQUEST


@pytest.fixture(params=NAMES)
def vendor(request):
    return request.param


@pytest.fixture
def run(server, vendor, monkeypatch):
    """Run a request against a script, with next to no waits."""
    monkeypatch.setattr(service, "FIRST_WAIT", 0.0001)

    def run(script, request=REQUEST, **settings):
        server.script = script
        address = {"base_url": server.base_url(vendor), "api_key": KEY}
        with PlanLoop(**{"model": f"{vendor}:{NAMES[vendor]}"} | address | settings) as planner:
            return planner.run(request)

    return run


@pytest.fixture
def adapter(server, vendor, monkeypatch):
    """The adapter alone, for calls outside a run."""
    monkeypatch.setattr(service, "FIRST_WAIT", 0.0001)
    settings = Settings(base_url=server.base_url(vendor), api_key=KEY)
    yield (model := PROVIDERS[vendor](NAMES[vendor], settings))
    model.close()
