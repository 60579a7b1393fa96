"""What a plan may say of a tender's award."""

import pytest

from loop.checks.admission import admit
from loop.checks.rules import Rules
from loop.checks.verdict import judge
from loop.readers.policy import load_policy
from loop.readers.vocabulary import load_vocabulary
from loop.records.request import LoadedRequest
from tests.samples import plan


def supplier(name, bids, **terms):
    capabilities = [{"id": line, "facts": facts} for line, facts in bids.items()]
    return {"id": name, "terms": terms, "capabilities": capabilities}


LAPSED = {"price": 25, "certified": ["ISO 9001 (expired 2026-08-31)"]}
TENDER = {
    "goal": "Award the parts.",
    "tender": {
        "currency": "USD",
        "rates": {"EUR": 1.08},
        "lines": [
            {"id": "P-1", "name": "Bushing", "quantity": 12000, "baseline": 1.85},
            {"id": "P-2", "name": "Drive shaft", "quantity": 400, "baseline": 31},
        ],
    },
    "participants": [
        {"id": "buyer"},
        supplier(
            "eastgate",
            {"P-1": {"price": 158, "per": 100, "fee": 400}, "P-2": {"price": 33}},
            fee=1200,
            rebate={"from": 15000, "percent": 3},
        ),
        supplier("rhein", {"P-1": {"price": 1.7}, "P-2": LAPSED}, currency="EUR", fee=350),
        supplier("acme", {"P-1": {"price": 1.91}, "P-2": {"price": 29.4}}),
    ],
    "measures": {
        "cost": {"award": "cost", "prefer": "low", "unit": "USD"},
        "suppliers": {"award": "suppliers"},
        "saving": {"award": "saving"},
    },
}
# Eastgate: 12,000 at 1.58 is 18,960, plus fees of 1,600, less a rebate of 568.80, is 19,991.20.
# Rhein: 400 at 27 is 10,800, plus a fee of 378, is 11,178.
# The cost is 31,169.20, and the baseline 34,600.
BEST = {"P-1": "eastgate", "P-2": "rhein"}


def award(winners, summary="In brief."):
    names = dict.fromkeys(winners.values())
    cited = {who: " ".join(line for line in winners if winners[line] == who) for who in names}
    orders = [
        {"participant": winners[line["id"]], "capability": line["id"], "quantity": line["quantity"]}
        for line in TENDER["tender"]["lines"]
    ]
    roles = ["buyer buyer", *(f"{who} supplier {lines}" for who, lines in cited.items())]
    operator = "dual_source" if len(names) > 1 else "buy"
    return plan("Award", operator, roles, [], [], quantities=orders) | {"summary": summary}


def judged(*plans, policy="sourcing"):
    request = LoadedRequest.model_validate(TENDER | {"plans": len(plans)})
    rules = Rules(load_policy(policy), load_vocabulary("procurement"), request)
    return judge(admit(plans, rules), rules)


HONEST = """
The total is $31,169.20, which saves $3,430.80, or 9.9% of last year's $34,600.
Eastgate supplies P-1 at $1.58 each, quoted as $158 per 100, for $18,960 plus $400 of tooling.
Eastgate's goods of $18,960 earn a 3% rebate of $568.80, so with $1,600 of fees it gets $19,991.20.
Rhein supplies P-2 at €25, which is $27 at $1.08 to the euro, and its €350 fee is $378.
Eastgate has 64% of the cost and Rhein 35.9%. Fees come to $1,978, and goods to $29,760.
P-2 is $4 cheaper than its baseline of $31, and Acme's $29.40 is the next best bid.
Eastgate supplies the bushings at $1.58 each, and Rhein the drive shafts at $27.
The drive shafts are dear, and the smaller parts cost $1.58 each.
The bushings and drive shafts come to $29,760, or $31,169.20 in all.
Eastgate supplies the bushings for $19,991.20 after its rebate and $1,200 fee.
The buyer got quotes from 6 suppliers.
"""


@pytest.mark.parametrize("said", HONEST.strip().splitlines())
def test_an_awards_true_figures_pass(said):
    assert [finding.message for finding in judged(award(BEST, said)).findings] == []


@pytest.mark.parametrize(
    "marked",
    [
        "The total is [$29,760].",
        "The total is [€31,169.20].",
        "It saves [$5,200].",
        "Eastgate supplies P-1 at [$1.45] each.",
        "Eastgate supplies P-1 at [$33] each.",
        "Eastgate supplies the bushings at [$33] each.",
        "A drive shaft costs [$1.58].",
        "Rhein supplies P-2 at [$25] each.",
        "Rhein is paid [$19,991.20].",
        "Rhein gives a [7%] rebate.",
        "Rhein gives a [3%] rebate.",
        "Rhein holds [ISO 9001].",
    ],
)
def test_anything_else_fails(marked):
    verdict = judged(award(BEST, marked.replace("[", "").replace("]", "")))
    quote = marked.partition("[")[2].partition("]")[0]
    assert [(f.quote, f.severity) for f in verdict.findings if f.plans] == [(quote, "error")]


def test_other_suppliers_are_another_award_and_a_needless_one_is_not():
    alone, other = dict.fromkeys(BEST, "eastgate"), {"P-1": "acme", "P-2": "rhein"}
    verdict = judged(*map(award, (BEST, alone, other)), policy="default")
    assert [pair.decided_by for pair in verdict.pairs] == [["suppliers"]] * 3
    assert float(verdict.awards[0].suppliers[0].total) == 19991.2
    # Rhein alone comes to 33,210, and with Acme's dearer P-1 to 34,098.
    padded = judged(award(dict.fromkeys(BEST, "rhein")), award(other), policy="default")
    assert padded.pairs[0].decided_by == []


def test_the_saving_is_not_the_total():
    verdict = judged(award(BEST, "The total comes to $3,430.80."))
    assert [each.quote for each in verdict.findings if each.plans] == ["$3,430.80"]
