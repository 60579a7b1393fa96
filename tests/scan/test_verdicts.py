import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from loop.scan import ScanReport, _space, scan
from loop.scan._lexical import Corpus
from tests.scan.helpers import listing, names, statuses
from tests.scan.plain import plain_separability, plain_vectors

TRACKING = ("track_order", "delivery_status")
WEATHER = ("ask_weather", "get_forecast")
CHINESE = {
    "查订单": ["我的订单到哪里了", "帮我查一下订单状态", "快递什么时候到", "查询物流信息"],
    "查物流": ["我的快递到哪里了", "帮我查一下物流信息", "订单什么时候到", "查询订单状态"],
    "天气": ["今天天气怎么样", "明天会下雨吗", "这周的天气预报", "明天天气冷不冷"],
}

texts = st.lists(st.sampled_from(["aa", "bb", "cc", "dd", "ee", "x", "?"]), min_size=1, max_size=5)
catalogues = st.lists(st.lists(texts.map(" ".join), min_size=3, max_size=6), min_size=2, max_size=5)


@given(catalogues)
def test_separability_equals_the_plain_version(groups):
    pairs = list(combinations(range(len(groups)), 2))
    vectors = plain_vectors(groups)
    found = Corpus(groups).whole_words().measure(np.array(pairs)).separability
    assert found == pytest.approx([plain_separability(vectors[a], vectors[b]) for a, b in pairs])


@given(catalogues)
def test_the_order_of_capabilities_changes_no_verdict(groups):
    forward = listing({str(i): group for i, group in enumerate(groups)})

    def verdicts(capabilities):
        return {frozenset(pair) for pair in names(scan(capabilities).duplicates)}

    assert verdicts(forward) == verdicts(forward[::-1])


def test_a_duplicate_comes_with_its_evidence(shop):
    report = scan(listing(shop))
    (pair,) = report.duplicates
    vectors = plain_vectors(list(shop.values()))
    assert (pair.a, pair.b, pair.basis) == (*TRACKING, ["lexical"])
    assert pair.separability == pytest.approx(plain_separability(*vectors[:2]), abs=1e-4)
    assert "parcel" in pair.shared_terms
    assert "number" in pair.only_a
    assert "check" in pair.only_b
    assert pair.advice.startswith("Merge")
    assert ScanReport.model_validate(report.model_dump(mode="json")) == report


def test_working_in_small_blocks_changes_nothing(example, monkeypatch):
    whole = scan(example)
    monkeypatch.setattr(_space, "_CELLS_AT_ONCE", 10)
    monkeypatch.setattr(_space, "_ROWS_AT_ONCE", 3)
    assert scan(example) == whole


def test_neighbours_with_blurred_examples_overlap():
    groups = {
        "card_lost": [
            "I lost my card",
            "my card is lost, block it",
            "I cannot find my card",
            "please block my card",
            "my card is gone",
            "lost card, what now",
        ],
        "card_stolen": [
            "someone stole my card",
            "my card is stolen, block it",
            "a thief took my card",
            "block my card now",
            "my card was stolen",
            "stolen card, what to do",
        ],
        "balance": ["what is my balance", "show the balance", "how much money do I have"],
    }
    report = scan(listing(groups))
    assert (report.duplicates, names(report.overlapping)) == ([], [("card_lost", "card_stolen")])
    assert report.overlapping[0].advice.startswith("Add examples")


@pytest.mark.parametrize("embed", [False, True])
@pytest.mark.parametrize("count", [3, 5, 7])
def test_boilerplate_is_not_flagged(shop, count, embed):
    siblings = {name: texts[:count] for name, texts in shop.items() if name.startswith("modify")}
    report = scan(listing(siblings), embed=embed)
    assert report.duplicates + report.overlapping == []


@pytest.mark.parametrize("embed", [False, True])
def test_chinese_is_judged_by_its_wording(embed):
    report = scan(listing(CHINESE), embed=embed)
    assert names(report.duplicates + report.overlapping) == [("查订单", "查物流")]
    assert report.duplicates[0].basis == ["lexical"]
    assert "订单" in report.duplicates[0].shared_terms


def test_embeddings_find_a_pair_that_shares_no_words(example):
    plain, embedded = scan(example), scan(example, embed=True)
    assert names(plain.duplicates) == [TRACKING]
    assert names(embedded.duplicates) == [TRACKING, WEATHER]
    assert [pair.basis for pair in embedded.duplicates] == [["lexical", "embedding"], ["embedding"]]
    assert embedded.duplicates[1].shared_terms == []
    assert (statuses(plain)["embedding"], statuses(embedded)["embedding"]) == ("not_run", "ran")


def test_embeddings_find_synonyms_that_each_side_keeps_to(shop):
    taxi = ["book a taxi", "get me a taxi to the airport", "I need a taxi now", "a taxi for six"]
    cab = ["call cab please", "hail one cab downtown", "arrange cab pickup", "send cab here"]
    report = scan(listing(shop | {"taxi": taxi, "cab": cab}), embed=True)
    assert ("taxi", "cab") in names(report.duplicates)


def test_pairs_with_too_few_examples_are_counted(shop):
    report = scan(listing(shop | {"thin": ["Track my package", "track my package", "Where is it"]}))
    assert report.too_few_examples == ["thin"]
    assert (report.counts.pairs_by_examples, report.counts.pairs_skipped) == (21, 7)


@pytest.mark.parametrize("embed", [False, True])
def test_texts_without_words_are_not_duplicates(embed):
    report = scan(listing({"a": ["?", "!", "…"], "b": ["👍", "👎", "."]}), embed=embed)
    assert report.duplicates == []


@pytest.mark.parametrize("embed", [False, True])
def test_descriptions_are_compared_less_their_boilerplate(embed):
    rule = " Explain the change to the customer and ask for a clear yes or no before going on."
    described = {
        "modify_pending_order_address": "Modify the shipping address of a pending order." + rule,
        "modify_pending_order_items": "Swap items in a pending order for others." + rule,
        "modify_pending_order_payment": "Modify the payment method of a pending order." + rule,
        "search": "Search the web for pages that match a query.",
        "web_search": "Search the web for pages matching the query.",
    }
    report = scan([{"id": k, "description": v} for k, v in described.items()], embed=embed)
    assert (names(report.duplicates), report.overlapping) == ([("search", "web_search")], [])
    assert (report.duplicates[0].basis[0], report.duplicates[0].separability) == (
        "description",
        None,
    )
    assert "weaker" in next(each.detail for each in report.scans if each.name == "description")
    assert (report.counts.pairs_by_description, statuses(report)["lexical"]) == (10, "not_run")


def test_tools_that_their_names_tell_apart_are_no_duplicates():
    kinds = ["issue", "branch"]
    text = "Create a new {} in the given repository on the server"
    report = scan([{"id": f"create_{kind}", "description": text.format(kind)} for kind in kinds])
    assert (report.duplicates, len(report.overlapping)) == ([], 1)


def test_without_the_extra_the_import_works_and_the_scan_says_what_to_install():
    code = "import sys; sys.modules['numpy'] = None; from loop.cli import main; main(['scan', 'x'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 2
    assert done.stderr.strip().endswith('pip install ".[scan]"')
