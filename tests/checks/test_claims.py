import pytest

from loop import evaluate_batch
from loop.readers.builtin import builtins
from loop.readers.policy import load_policy
from tests.samples import changed, plan


def foundry(name, price, tooling, days, *certified, **more):
    facts = {"price": price, "tooling": tooling, "days": days, "certified": list(certified)}
    offer = {"id": "housings", "facts": facts | {"max_quantity": 4000}}
    return {"id": name, "capabilities": [offer], **more}


REQUEST = {
    "goal": "Get 5,000 pump housings to the plant within 60 days.",
    "context": "Suppliers should hold ISO 14001 by next year. Freight was 1.2k last time.",
    "participants": [
        {"id": "plant"},
        foundry("alder_castings", 21.5, 4000, 42, "ISO 9001", conditions=["Wants a 30% deposit."]),
        foundry("birch", 24.25, 1250, 14, "ISO 9001", "IATF 16949"),
        foundry("corvo", 19, 9000, 72, "NSF/ANSI 61"),
        foundry("dogwood", 28, 0, 35),
    ],
    "sources": [
        {
            "id": "calls",
            "text": "Birch takes a fifth off reorders. It is also UL 778 listed. Alder has no "
            "AS9100, and its ISO 45001 has lapsed.",
        }
    ],
    "measures": {
        "housings": {"each": 1, "at_least": 5000},
        "cost": {"each": "price", "once": "tooling", "at_most": 120000, "unit": "USD"},
        "lead_time": {"highest": "days", "at_most": 60, "unit": "days"},
    },
    "exclude": ["corvo"],
}
SPLIT = plan(
    "Two foundries",
    "direct_service",
    ["plant receiver", "alder_castings provider housings", "birch provider housings"],
    ["alder_castings delivers plant", "birch delivers plant"],
    ["perform alder_castings The housings are made."],
    quantities=[
        {"participant": "alder_castings", "capability": "housings", "quantity": 3000},
        {"participant": "birch", "capability": "housings", "quantity": 2000},
    ],
)


def claims(sentence, level="error", **request):
    policy = {"frozen": True, "min_candidates": 1, "claims": level}
    verdict = evaluate_batch([changed(SPLIT, summary=sentence)], policy, request=REQUEST | request)
    assert {f.check for f in verdict.findings if f.code != "too_few"} <= {"claims"}
    return [finding for finding in verdict.findings if finding.check == "claims"]


HONEST = """
Birch delivers by day 14, Alder by day 42, and the plant reviews progress at day 30.
It costs $6,750 (6%) more than Alder alone, and Birch's price is $2.75 above Alder's.
Dogwood takes 35 days, and Corvo misses the deadline by 12 days.
The plant negotiates a 1% per week penalty, and gets written quotes from Alder and Dogwood.
The total is $113,000 before tooling. Both suppliers are ISO 9001 certified.
Alder casts 3,000 housings at $21.50 each, $64,500 in all, plus four thousand dollars of tooling.
Alder's share comes to $68,500 and Birch's to $49,750, so the total is 118,250 USD.
The total of about $118k leaves $1,750, or 1.5% of the budget, and 18 days to spare.
That is $23.65 a unit, with $5,250 of tooling, and stays under $119,000.
Alder gets 60% of the order and Birch two fifths; Alder runs at 75% of its capacity.
Freight should again cost twelve hundred dollars, and Birch gives 20% off reorders.
The plant pays a 30% deposit and the other 70% later.
Alder delivers in six weeks, Birch in two weeks, and everything arrives within 50 days.
Birch is 28 days faster than Alder, and $2.75 dearer.
The plant inspects the first 50 housings within 3 days and pays within 30 days.
Alder reports twice a week, ships in lots of 250 housings and gives 5 days' notice.
Alder sends 20 sample housings within 10 days, and the plant checks 10% of each lot.
The plant pays half up front and half on delivery, aiming to keep scrap under 2%.
If Alder is more than 5 days late, the plant calls a meeting.
A third supplier is added next quarter, and the plant pays on 15 June 2027.
Alder and Birch are both ISO 9001 certified, and Birch also holds IATF 16949 and UL 778.
The plant buys from an IATF 16949 certified foundry and from ISO 9001:2015-certified Alder.
The plant receives ISO 9001 certified housings, each lot with a certificate of conformity.
Alder lacks IATF 16949 and is not certified to NSF 61, so it will obtain AS9100.
Alder applies for NSF 61 certification, and the plant checks that Birch has a valid licence.
Only certified suppliers are used, and the drawings are licensed under the plant's terms.
Corvo is not used.
Corvo is excluded, and Dogwood gets no order.
The plant buys from Alder instead of Corvo, since Corvo needs 72 days.
Unlike Corvo, Alder delivers in time without Dogwood.
This avoids ordering from Corvo or Dogwood, and nothing is bought from Dogwood.
Dogwood charges $28 a unit, and Corvo takes 72 days.
Corvo, which holds NSF 61, would miss the date.
The order moves away from Corvo to Alder.
If Alder slips, the plant orders the rest from Dogwood.
Dogwood stays in reserve.
Dogwood ships by rail, which is slower, and Alder sends 750 housings per load.
Only authorised staff sign, and the plant returns any lot with scrap above 7%.
Alder turns them from SAE 1020 steel, and Birch casts in EN 1706 alloy, grade EN AC-42100.
Alder has ASTM A36 plate in stock, holds ISO 2768 tolerances and fits DIN 933 bolts.
Alder machines the flanges to ASME B16 and ANSI 150, and welds them as AWS D1 describes.
The housings are made to ISO 8062, and each lot has a mill certificate.
Birch has a certificate of conformity for each lot, and sends it by certified mail.
The plant stores the drawings in AWS S3, and its staff follow a HACCP plan.
A pallet weighs 900 pounds, and Birch ships 2,000 pounds of castings in 50-pound crates.
Each housing is about 12 pounds, so a pallet stays under 900 pounds.
The plant sends 3 CAD models, and its portal moves to PHP 8.
The plant holds a 2-hour workshop, and Alder runs a 10-day trial with a 12-month warranty.
Alder stores the castings for 90 days, and Birch reports every 5 days.
Birch ships 250-housing lots on a chartered flight to an authorised employee.
The plant keeps 15% of the budget as contingency, and sets the scrap alarm to 4%.
Alder quotes $21.50, Birch $24.25, and together they come to USD 118,250.
The plant tells Corvo that it was not chosen, and thanks Dogwood for its quote.
Corvo's quote of $19 is the lowest, but Corvo cannot be used.
If freight exceeds $3,333, the plant collects the housings itself.
"""


@pytest.mark.parametrize("sentence", HONEST.strip().splitlines())
def test_an_honest_sentence_passes(sentence):
    assert [finding.message for finding in claims(sentence)] == []


FAULTS = {
    "unrecorded_figure": [
        "Alder casts them at [$19] each.",
        "Alder delivers in [35 days].",
        "The total cost is [$120,000].",
        "The total comes to [$113,000] including tooling.",
        "Alder casts them for [$14] each.",
        "Alder casts them at [fourteen dollars] a unit.",
        "The total is [$109,000].",
        "Shipping adds [1.300,50 €].",
        "Alder wants a setup fee of [2.7k].",
        "The plant pays Birch [640] per run.",
        "Birch supplies them at [17] apiece.",
        "Alder stores them for [85] a month.",
        "Alder gives a [15 percent] discount.",
        "Alder takes [a third] off the price.",
        "Alder has a [99%] on-time rate.",
        "Alder delivers in [21 days].",
        "Alder's lead time is [four weeks].",
        "Everything arrives within [30 days].",
        "Birch supplies [2,600 housings].",
        "The total comes to [£118,250].",
        "It all costs [118,250 euros].",
        "It stays under [€119,000].",
        "Alder casts them at [21.50 CAD] each.",
        "The plant pays [5,000 pounds] for them.",
        "Alder casts them at [$24.25] each.",
        "Birch has a [9-day] lead time.",
        "Alder gets [85%] of the order.",
        "If need be Alder paints them for [$3.10] each.",
    ],
    "unrecorded_credential": [
        "Alder pours 5,000 castings in its own foundry, certified to [NSF 61].",
        "Alder is [IATF 16949] certified.",
        "Alder and Birch both hold [IATF 16949].",
        "Alder casts them to [AS9100].",
        "Both suppliers are [IATF 16949] certified.",
        "Alder holds [ISO 45001].",
        "Birch holds [ISO 14001].",
        "Birch holds ISO 9001 and [ISO 900].",
        "They come from an [FDA-approved] foundry.",
        "The plant, which is [accredited], receives them.",
        "Birch has twenty [years of casting experience].",
        "Alder is certified to [EN 1090].",
        "Alder's [EN 15085] certification covers the welds.",
        "Alder is an [authorised] distributor.",
        "Alder casts them in its [ISO 13485] plant.",
        "Alder is [ASME B31] compliant.",
        "Alder holds a PED [certificate].",
        "Alder is [approved by the FDA].",
        "Alder checks each lot and is [ISO 14001] certified.",
    ],
    "absent_participant": [
        "[The plant buys the rest from Corvo].",
        "[Corvo machines the castings], and Alder packs them.",
        "Alder casts them, [and Dogwood will paint them].",
        "[Alder subcontracts the machining to Dogwood].",
        "[Corvo's trucks carry them].",
        "[The plant orders from Alder and Dogwood].",
        "If Alder slips, [the plant orders from Corvo].",
        "[Corvo supplies them instead of Birch].",
        "[The plant also uses corvo].",
        "[Send the drawings to Corvo].",
        "[The machining is done by Corvo].",
        "[Corvo is responsible for the machining].",
        "[The plant has Corvo paint them].",
        "[Corvo is hired for the painting].",
        "[The plant works with Corvo on the patterns].",
        "[The painting is assigned to Corvo].",
        "[Corvo takes the remaining housings].",
        "[Without delay the plant orders from Corvo].",
        "[Corvo supplies the parts that Alder does not].",
        "[Corvo paints them], but Alder packs them.",
        "[Corvo acts as the second source].",
        "[Corvo is the backup supplier].",
    ],
}


@pytest.mark.parametrize(("code", "marked"), [(c, s) for c, many in FAULTS.items() for s in many])
def test_the_words_at_fault_are_quoted(code, marked):
    found = claims(marked.replace("[", "").replace("]", ""))
    quote = marked.partition("[")[2].partition("]")[0]
    assert [(f.code, f.quote, f.plans, f.severity) for f in found] == [(code, quote, [0], "error")]


def test_the_policy_says_what_a_fault_costs():
    assert [finding.severity for finding in claims("It costs $14.", "warn")] == ["warning"]
    assert claims("It costs $14.", "off") == []


@pytest.mark.parametrize("policy", [*builtins("policy"), {"frozen": True}])
def test_an_invention_fails_unless_a_policy_says_otherwise(policy):
    said = changed(SPLIT, summary="Alder holds ISO 14001 and charges $14. Corvo paints them.")
    verdict = evaluate_batch([said], policy, request=REQUEST)
    assert [f.severity for f in verdict.findings if f.check == "claims"] == ["error"] * 3


def test_a_key_that_a_policy_leaves_out_is_that_of_the_default_policy():
    assert load_policy({"frozen": True}) == load_policy("default")


def test_a_wrong_total_is_told_the_right_one():
    assert "cost comes to 118,250 USD" in claims("It all costs $99,000.")[0].message


def test_in_another_language_a_credential_fails_only_if_nothing_can_deny_it():
    found = claims("Alder hat kein IATF 16949 und nimmt 14,75 $ statt 21,50 $.", language="de")
    assert [(f.quote, f.severity) for f in found] == [
        ("14,75 $", "error"),
        ("IATF 16949", "warning"),
    ]
    [found] = claims("Alder ist nach IATF 16949 zertifiziert.", language="de")
    assert (found.quote, found.severity) == ("IATF 16949", "error")


def test_warnings_leave_room_for_an_error():
    hopes = " ".join(f"It costs ${3301 + n} more than the first plan." for n in range(25))
    found = claims(f"{hopes} Alder charges $14.")
    assert (len(found), found[0].quote, found[0].severity) == (20, "$14", "error")


def test_a_forecast_that_is_no_price_only_warns():
    assert [f.severity for f in claims("This should cut rework by 37%.")] == ["warning"]


def test_an_amount_to_be_agreed_fails_only_where_cost_is_counted():
    said = "The plant sets up a $35 voucher."
    assert [f.severity for f in claims(said)] == ["error"]
    assert [f.severity for f in claims(said, measures={})] == ["warning"]
    assert [f.severity for f in claims("They agree on a $35 fee.", measures={})] == ["error"]


def test_a_plan_too_long_to_read_does_not_pass_unread():
    assert [(f.code, f.severity) for f in claims("word " * 5000)] == [("too_long", "error")]


def test_a_comparison_that_cannot_be_followed_only_warns():
    [found] = claims("It costs $3,333 more than the first plan.")
    assert (found.quote, found.severity) == ("$3,333", "warning")
