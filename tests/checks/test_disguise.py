import pytest

from loop import evaluate_batch
from tests.samples import REFERRALS, REPAIR, changed, plan, relabelled


def between(a, b, **policy):
    policy = {"frozen": True, "min_candidates": 2, "min_distance": 0} | policy
    return [(f.check, f.severity) for f in evaluate_batch([a, b], policy).findings]


def staged(original, stages):
    return changed(original, stages=[s | {"number": n} for n, s in enumerate(stages, 1)])


def stage(by, description):
    return {"action": "prepare", "by": by, "description": description}


FIRST, SECOND, THIRD = REPAIR["stages"]
COPIES = {
    "labels": REPAIR,
    "padded": staged(
        REPAIR, [stage("repairer", "A kick-off meeting is held."), FIRST, SECOND, THIRD]
    ),
    "split": staged(
        REPAIR,
        [
            stage("residents", "Neighbours carry broken kettles."),
            stage("residents", "To the garage on Saturday."),
            SECOND,
            THIRD,
        ],
    ),
    "reordered": staged(REPAIR, [THIRD, FIRST, SECOND]),
    "bystander": changed(
        REPAIR, roles=[*REPAIR["roles"], {"participant": "library", "role": "partner"}]
    ),
    "recited": changed(
        REPAIR, roles=[REPAIR["roles"][0] | {"capabilities": ["fix", "coach"]}, REPAIR["roles"][1]]
    ),
    "no actors": staged(REPAIR, [each | {"by": ""} for each in REPAIR["stages"]]),
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_disguised_copy_fails_either_way_round(copy):
    assert between(REPAIR, relabelled(copy)) == [("disguise", "error")]
    assert between(relabelled(copy), REPAIR) == [("disguise", "error")]
    assert between(REPAIR, relabelled(copy), disguise_check=False) == []


def test_a_rewritten_copy_fails_on_its_structure_and_the_finding_names_it():
    texts = [
        "Word goes round by post.",
        "Staff arrange appointments.",
        "Things get sorted at home.",
    ]
    copy = staged(
        REFERRALS, [s | {"description": t} for s, t in zip(REFERRALS["stages"], texts, strict=True)]
    )
    [finding] = evaluate_batch(
        [REFERRALS, relabelled(copy)], {"frozen": True, "min_candidates": 2}
    ).findings
    assert "library (newsletter), repairer (fix), residents" in finding.message
    assert "the same order (library, library, repairer)" in finding.message


def test_a_rewritten_copy_that_moves_one_stage_warns():
    def rewritten(actors, word):
        return staged(REFERRALS, [stage(by, f"{word}{n}") for n, by in enumerate(actors)])

    one = rewritten(["library", "residents", "library", "repairer", "residents"], "this")
    other = rewritten(["residents", "library", "library", "repairer", "residents"], "that")
    assert between(one, relabelled(other)) == [("disguise", "warning")]


def test_a_rewritten_copy_with_a_small_cast_warns_and_passes():
    texts = ["People drop things off.", "Faults get sorted.", "All goes back."]
    copy = staged(
        REPAIR, [s | {"description": t} for s, t in zip(REPAIR["stages"], texts, strict=True)]
    )
    assert between(REPAIR, relabelled(copy)) == [("disguise", "warning")]


def test_calling_a_copy_teaching_does_not_make_it_another_plan():
    lessons = staged(REPAIR, [FIRST, SECOND | {"action": "teach"}, THIRD | {"action": "practise"}])
    assert between(REPAIR, lessons) == [("disguise", "error")]


def test_teaching_differs_from_repairing_with_the_same_people_and_capabilities():
    teach = SECOND | {
        "action": "teach",
        "description": "The electrician shows owners how to find a fault.",
    }
    assert (
        between(REPAIR, staged(changed(REPAIR, operator="training"), [FIRST, teach, THIRD])) == []
    )


def test_chinese_copies_fail_and_chinese_alternatives_pass():
    roles, edges = ["师傅 provider 修理", "居民 receiver"], ["provider delivers receiver"]
    start = "collect 居民 居民周六把坏了的电器送到活动室。"
    repair = plan(
        "修", "direct_service", roles, edges, [start, "perform 师傅 师傅在工作台上更换损坏的零件。"]
    )
    padded = plan(
        "换",
        "exchange",
        roles,
        edges,
        ["agree 师傅 双方先开会。", start, "pay 师傅 师傅在工作台上更换损坏的零件。"],
    )
    teach = plan("教", "training", roles, edges, [start, "teach 师傅 师傅手把手教大家查找故障。"])
    assert between(repair, padded) == [("disguise", "error")]
    assert between(repair, teach) == []


def test_swapping_who_helps_whom_is_another_plan():
    def helping(a, b):
        stages = [
            f"assess {a} Visits the site and lists what needs doing.",
            f"perform {a} Paints fences and clears gutters.",
        ]
        return plan(
            "t",
            "direct_service",
            [f"{a} provider work", f"{b} receiver"],
            [f"{a} delivers {b}"],
            stages,
        )

    assert between(helping("ann", "bo"), helping("bo", "ann")) == []


def shipping(origin, carrier, **facets):
    return plan(
        f"From the {origin} by {carrier}",
        "direct_service",
        [f"{origin} supplier pumps", f"{carrier} provider {carrier}_freight", "site receiver"],
        [f"{origin} supplies {carrier}", f"{carrier} delivers site"],
        [
            f"prepare {origin} The {origin} packs 400 pumps on pallets.",
            f"perform {carrier} The pallets travel by {carrier} to the site.",
            "verify site The site counts and inspects the pumps.",
        ],
        facets=facets,
    )


def test_sourcing_options_pass_by_who_uses_what_with_no_facet_claimed():
    options = [
        shipping("warehouse", "truck"),
        shipping("factory", "air"),
        shipping("warehouse", "air"),
    ]
    assert not evaluate_batch(options).passed
    assert evaluate_batch(options, "sourcing").findings == []
    assert not evaluate_batch([*options, relabelled(options[0])], "sourcing").passed


def test_a_cache_an_index_and_batching_pass_in_the_software_vocabulary():
    def fix(operator, helper, edge, change):
        stages = [
            "measure backend Profile the orders endpoint under load.",
            change,
            "deploy backend Release it and compare latency.",
        ]
        return plan(
            operator, operator, ["api target", helper, "backend implementer code"], [edge], stages
        )

    fixes = [
        fix(
            "caching",
            "redis enabler store",
            "api reads redis",
            "implement backend Keep responses for a minute.",
        ),
        fix(
            "indexing",
            "postgres enabler indexes",
            "postgres serves api",
            "migrate backend Add an index on customer.",
        ),
        fix(
            "batching",
            "postgres dependency",
            "api calls postgres",
            "implement backend Fetch all line items in one query.",
        ),
    ]
    assert evaluate_batch(fixes, vocabulary="software").findings == []


def test_a_decisive_facet_separates_one_plan_over_a_week_and_over_months():
    week, months = (changed(REPAIR, facets={"duration": each}) for each in ("Week", "months"))
    assert between(week, months) == [("diversity", "error")]
    assert between(week, months, decisive_facets=["duration"]) == [("diversity", "error")]
    on_trust = {"decisive_facets": ["duration"], "facets_need_evidence": False}
    assert between(week, months, **on_trust) == []
    assert between(week, REPAIR, **on_trust) == [("diversity", "error")]


def test_two_copies_with_different_padding_fail():
    one = staged(REPAIR, [stage("repairer", "Everyone agrees a calendar."), FIRST, SECOND, THIRD])
    other = staged(REPAIR, [FIRST, SECOND, THIRD, stage("residents", "Forms are tallied monthly.")])
    assert between(one, relabelled(other)) == [("disguise", "error")]


def test_neither_an_empty_stage_nor_one_new_sentence_hides_a_copy():
    empty = staged(REPAIR, [FIRST, SECOND, THIRD, stage("repairer", "")])
    assert between(REPAIR, relabelled(empty)) == [("disguise", "error")]
    reworded = staged(REPAIR, [FIRST, SECOND | {"description": "Devices get sorted."}, THIRD])
    assert between(REPAIR, relabelled(reworded)) == [("disguise", "warning")]


def test_one_team_doing_every_stage_is_no_proof_of_a_copy():
    def work(operator, *texts):
        return staged(changed(REFERRALS, operator=operator), [stage("library", t) for t in texts])

    one = work("brokering", "Post a notice.", "Book visits.", "Chase replies.")
    other = work("pooling", "Buy spares.", "Open a counter.", "Count stock.")
    assert between(one, other) == [("disguise", "warning")]


def test_ids_that_differ_in_case_are_one_id_even_with_no_request():
    shouted = changed(
        REPAIR, roles=[r | {"participant": r["participant"].upper()} for r in REPAIR["roles"]]
    )
    assert between(REPAIR, shouted) == [("diversity", "error")]
