import pytest

from loop.errors import InputError
from loop.scan import scan
from tests.scan.helpers import listing, names, statuses


@pytest.fixture
def memoriser(shop):
    """Perfect on the utterances that it was trained on, and hopeless on others."""
    known = {text: name for name, texts in shop.items() for text in texts}
    return lambda text: known.get(text, "ask_weather")


def test_held_out_utterances_show_what_its_own_hide(example, shop, memoriser):
    own = scan(example, router=memoriser)
    assert own.confusable == []
    assert "49 utterances, the capabilities' own" in own.scans[-1].detail

    unseen = {
        "get_forecast": ["Hail later?", "Fog on Monday?", shop["get_forecast"][0]],
        "ask_weather": ["Is it warm?"],
        "chitchat": ["Hello"],
    }
    report = scan(example, router=memoriser, held_out=listing(unseen))
    (pair,) = report.confusable
    assert (pair.a, pair.b, pair.basis) == ("ask_weather", "get_forecast", ["router"])
    assert pair.scores == {"router": 0.5}
    assert pair.separability > 0.5
    for said in ("3 held-out", "Left out 1", "chitchat", "Not asked about: track_order"):
        assert said in report.scans[-1].detail


def test_a_pair_that_both_scans_flag_says_so(example, memoriser):
    def router(text):
        return [(memoriser(text).replace("delivery_status", "Track Order"), 0.9)]

    report = scan(example, router=router)
    assert report.confusable == report.duplicates
    assert report.duplicates[0].basis == ["lexical", "router"]


@pytest.mark.parametrize("error", [RuntimeError("no weights"), SystemExit("no weights")])
def test_a_router_that_raises_keeps_the_lexical_report(example, error):
    def router(text):
        raise error

    report = scan(example, router=router)
    assert names(report.duplicates) == [("track_order", "delivery_status")]
    assert statuses(report)["router"] == "failed"
    assert "on 'Where is my order?'" in report.scans[-1].detail
    assert "no weights" in report.scans[-1].detail


def test_a_router_that_never_names_a_capability_is_not_a_clean_result(example):
    report = scan(example, router=lambda text: "LABEL_0")
    assert statuses(report)["router"] == "failed"
    assert "49 answers named no capability: 'LABEL_0'" in report.scans[-1].detail


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("router.py:route", "is not MODULE:FUNCTION"),
        ("no_such_package.router:route", "was not found"),
        ("string:capword", "Did you mean 'capwords'"),
        ("string:digits", "cannot be called"),
    ],
)
def test_a_name_that_leads_to_no_function_is_bad_input(example, name, message):
    with pytest.raises(InputError, match=message):
        scan(example, router=name)


def test_held_out_utterances_need_a_router(example):
    with pytest.raises(InputError, match="only for a router"):
        scan(example, held_out=example)
