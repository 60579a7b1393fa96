"""What a report says, for each way in which a run can end."""

import json
import re
from pathlib import Path

import pytest

from loop import Finding, PlanLoop, PlanLoopError, Reply, Usage
from loop.board import Board
from loop.lessons import Lessons
from loop.runs.chain import GENESIS, sha256
from loop.testing import ScriptedModel
from tests import samples
from tests.draft.labeller import GOAL, NOTES, Labeller
from tests.report.scenes import FirstChoice, make_run
from tests.samples import GOOD, LESSONS, REPAIR, REQUEST, SHELF, THREE_ATTEMPTS, batch, changed


def rechain(run, edit):
    """Forge a log: edit its events, then recompute every hash."""
    events, digest, lines = samples.events(run), GENESIS, []
    edit(events)
    for event in events:
        lines.append(json.dumps(event | {"prev": digest}).encode())
        digest = sha256(lines[-1])
    (run / "events.jsonl").write_bytes(b"\n".join(lines) + b"\n")


def replace_in(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


def test_plans_come_with_their_evidence(read):
    detailed = changed(REPAIR, facets={"duration": "days"}, details={"parts": [{"fuses": 0}]})
    run = make_run([batch(detailed, LESSONS, SHELF)], REQUEST | {"constraints": ["No fees."]})
    text = read(run)
    assert "repairer as provider Repairs. I mend kettles source: survey" in text
    assert "library as supplier shelf asserted" in text
    assert "Details duration days parts fuses 0" in text
    assert re.search("Not checked: judge for yourself .*Constraint: No fees.", text)
    assert "Log verified unchanged since it was written" in text
    assert json.loads((run / "result.json").read_bytes())["digest"] in text


def test_attempts_show_findings_mappings_and_rejections(read):
    stray = changed(SHELF, operator="Pooled")
    text = read(make_run([*THREE_ATTEMPTS[:2], batch(stray)]))
    assert re.search("Attempt 1 1 of 3 plans.*Attempt 2 2 of 3 plans.*Attempt 3 3 of 3 plans", text)
    first = text[text.index("Attempt 1 1 of") : text.index("All that it was told")]
    assert "Plan 4. Another name set aside It was plan 1 under other names." in first
    assert "Fed back to the model Plans 1 and 4. These are the same plan under other" in first
    assert "Plan 3, operator: Pooled was read as pooling" in text
    assert "Attempt 1 did not pass." in text, "the second prompt"
    assert re.search(r"Plan 6: A tool shelf attempt 2 [^{]*as plan 3[^{]*'magic'", text)


@pytest.mark.parametrize(
    ("usage", "shown"),
    [
        (Usage(), "Spent Cost unknown; tokens unknown"),
        (Usage(input_tokens=1200, output_tokens=30), "Spent Cost unknown; 1,200 tokens in, 30 out"),
        (Usage(input_tokens=9, cost=0.00002), "Spent Under $0.0001; 9 tokens"),
        (Usage(input_tokens=9, cost=1.5), "Spent $1.5000; 9 tokens"),
    ],
)
def test_an_unknown_cost_is_never_zero(read, usage, shown):
    text = read(make_run([Reply(json.dumps(batch(*GOOD)), usage)]))
    assert shown in text
    assert "$0 " not in text


@pytest.mark.parametrize(
    ("replies", "shown"),
    [
        ([batch(REPAIR)] * 3, "Did not pass 1 of 3 plans, after 3 attempts"),
        (["no JSON \ud83d here", "[7, null]", '[{"title": 7}]'], "no JSON \ufffd here"),
        ([], "Model failed 0 of 3 plans"),
        ([batch(REPAIR, LESSONS), KeyboardInterrupt()], "Attempt 2 cut short 1 call"),
        ([Reply('{"plans": [', stop="cut_off")], "Prompt and reply cut off"),
    ],
)
def test_runs_that_did_not_pass(read, replies, shown):
    run = make_run(replies)
    assert shown in read(run)
    assert "plans found" not in read(run, "--plans-only")


def test_a_failed_run_is_explained_even_if_its_log_has_the_old_wording(read, cli):
    run = samples.ROOT / "tests/golden/0.1.0/crowd"
    logged = json.loads((run / "result.json").read_bytes())["error"]
    for text in (read(run), " ".join(cli("show", run).stdout.split())):
        assert re.search(r"Only \d+ of \d+ plans passed", text)
        assert re.search(r"It was plan \d+ under other names", text)
        assert logged not in text


def test_a_spare_plans_fault_is_no_error_of_an_attempt_that_passed(read):
    text = read(make_run([batch(*GOOD, changed(SHELF, title="Spare", operator="magic"))]))
    assert "Spare not needed It used a label that the vocabulary lacks." in text
    assert "Findings none of them bars a plan that was kept" in text


def test_a_killed_run_shows_its_best_plans_and_then_its_resumption(read):
    run = make_run(THREE_ATTEMPTS)
    (run / "result.json").unlink()
    lines = (run / "events.jsonl").read_bytes().splitlines(keepends=True)
    (run / "events.jsonl").write_bytes(b"".join(lines[:8]) + lines[8][:40])
    text = read(run)
    assert "The log of this run is incomplete" in text
    assert "Unfinished 2 of 3 plans" in text
    assert "What was found" in text

    with pytest.raises(PlanLoopError):
        PlanLoop(model=ScriptedModel([])).resume(run)
    PlanLoop(model=ScriptedModel([batch(SHELF)])).resume(run)
    text = read(run)
    assert "Log verified" in text
    assert re.search(r"Breaks .*\(40 bytes\).*Resumed.*Stopped \(model error\).*Resumed", text)
    assert text.count("no reply Prompt") == 2


def test_steps_are_grouped_by_plan(read):
    run = make_run([], model=FirstChoice(), strategy="steps")
    calls = [event for event in samples.events(run) if event["event"] == "call"]
    text = read(run, "--everyone")
    assert text.count("Prompt, system") == len(calls) >= 6
    assert text.count("Prompts and replies") == len({(c["attempt"], c["plan"]) for c in calls})


def test_a_changed_result_file_is_flagged_and_not_shown(read):
    run = make_run([batch(*GOOD)])
    replace_in(run / "result.json", b"Saturday repairs", b"Forged title")
    text = read(run, "--plans-only")
    assert "Do not rely on this page" in text
    assert "Saturday repairs" in text
    assert "Forged title" not in text


@pytest.mark.parametrize("result", [True, False])
def test_a_broken_chain_is_located(read, cli, result):
    run = make_run([batch(*GOOD)])
    replace_in(run / "events.jsonl", b'"stop":"complete"', b'"stop":"refused"')
    if not result:
        (run / "result.json").unlink()
    text = read(run)
    assert "Do not rely on this page. events.jsonl, line 3: was changed" in text
    assert ("Saturday repairs" in text) == result
    assert "Digest None" in text
    assert "tampered" in cli("report", run).stderr


def test_a_forged_ending_is_drawn_with_its_flaws(read):
    def forge(events):
        result = events[-1]["result"]
        result["verdict"]["pairs"][0] |= {"b": 99, "distance": float("nan")}
        result["plans"][0] |= {
            "operator": "magic",
            "edges": [{"from": "x", "type": "t", "to": "y"}],
        }
        result["plans"][0]["roles"][0]["capabilities"] = ["fly"]
        result["overlaps"] = [[{}]]

    run = make_run([batch(*GOOD)])
    rechain(run, forge)
    text = read(run)
    assert "Log tampered" in text
    assert "fly not on record" in text


def test_overlaps_with_the_board_are_shown(read):
    Board("board.db").submit(REPAIR["title"], REPAIR["summary"])
    run = make_run([batch(*GOOD)], db="board.db")
    assert "overlaps task 1 Saturday repairs" in read(run)
    assert "overlaps" not in read(run, "--plans-only")


def test_scan_warnings_are_shown(read):
    words = ["mend my kettle", "my lamp is broken", "fix the toaster", "repair a radio", "rewire"]
    twins = [{"id": name, "utterances": words} for name in ("mend", "patch")]
    people = [*REQUEST["participants"], {"id": "tinker", "capabilities": twins}]
    run = make_run([batch(*GOOD)], REQUEST | {"participants": people})
    text = read(run, "--everyone")
    assert re.search(r"The capabilities \S*mend and \S*patch look like duplicates", text)
    assert "patch" not in read(run)


@pytest.mark.parametrize("fate", ["passed", "failed", "forged"])
def test_plans_only_holds_nothing_private(read, fate):
    def house_rule(plans, request):
        yield Finding(code="note", severity="warning", plans=[0], message=request.context)

    def forge(events):
        events[1]["messages"][0]["content"] = "SECRET forgery"

    Lessons("lessons.db").add("SECRET lesson", "SECRET advice", ["kettles"])
    request = REQUEST | {
        "context": "SECRET context",
        "constraints": ["SECRET constraint"],
        "metadata": {"client": "SECRET metadata"},
        "concepts": ["kettles"],
        "participants": [*REQUEST["participants"], {"id": "SECRET_id", "about": "SECRET about"}],
        "sources": [{"id": "survey", "text": "I mend kettles. SECRET source. No apprentices."}],
    }
    first = batch(REPAIR, LESSONS, changed(SHELF, title="SECRET reject", operator="SECRET"))
    replies = [first | {"remark": "SECRET reply"}] + [batch(SHELF)] * (fate != "failed")
    run = make_run(replies, request, db="lessons.db", checks=[house_rule])
    if fate == "forged":
        rechain(run, forge)
    kinds = {"context", "constraint", "metadata", "lesson", "source", "reject", "reply", "about"}
    assert kinds <= set(re.findall(r"SECRET (\w+)", read(run, "--everyone")))

    text = read(run, "--plans-only")
    assert "secret" not in Path("page.html").read_text(encoding="utf-8").lower()
    assert "I mend kettles" in text
    assert "Constraint: number 1" in text


def test_those_whom_no_plan_uses_are_nowhere_in_the_file(read):
    said = "Zelda Quist is on sick leave."
    unused = {
        "id": "zq",
        "name": "Zelda Quist",
        "about": "Lives at 4 Secret Lane.",
        "capabilities": [{"id": "secret_skill", "source": "survey", "quote": said}],
    }
    request = changed(REQUEST, participants=[*REQUEST["participants"], unused])
    request["sources"][0]["text"] += f" {said}"
    stray = changed(SHELF, operator="magic", summary="Unlike Zelda Quist, the library has room.")
    replies = [batch(REPAIR, LESSONS, stray), batch(SHELF)]
    run = make_run(replies, request)
    assert "4 Secret Lane" in read(run, "--everyone")
    assert "whom no plan uses" in read(run)
    assert re.findall("(?i)zelda|secret|sick", Path("page.html").read_text("utf-8")) == []


def test_a_drafted_tender_is_shown_with_its_open_questions(read):
    Path("tab.csv").write_text("Item,Qty,Ash,Bay\nA,10,2,3\nB,5,4,5\n")
    text = read(PlanLoop(model="none").draft(["tab.csv"], goal="Award it within 9 days.").path)
    assert re.search(r"To settle before it can run.*a lead time.*The tender.*tab.csv", text)
    assert "a model chose" not in text


def test_a_draft_has_a_page_but_nothing_to_export(read, cli):
    Path("notes.md").write_text(NOTES)
    draft = PlanLoop(model=Labeller()).draft(["notes.md"], goal=GOAL)
    text = read(draft.path)
    assert "This is a drafted request. It has no plans yet." in text
    assert re.search("Birch .*price 23.8 .*conditions .*Birch is not NSF 61 approved", text)
    assert "draft: Get 5,000 housings" in cli("runs").stdout
    refused = cli("export", "last")
    assert (refused.exit_code, "has no plans" in refused.stderr) == (2, True)


def test_the_command_names_its_file(cli):
    run = make_run([batch(*GOOD)])
    assert cli("report", "last").stdout == f"{run.name}.html\n"
    assert json.loads(cli("report", run.name[:12], "--plans-only", "--json").stdout) == {
        "path": f"{run.name}-plans.html",
        "plans_only": True,
        "status": "verified",
        "digest": json.loads((run / "result.json").read_bytes())["digest"],
    }
    assert len(list(Path().glob("*.html"))) == 2


def test_bad_arguments_lose_nothing(cli):
    run = make_run([batch(*GOOD)])
    Path("empty").mkdir()
    Path("empty/events.jsonl").touch()
    for arguments, message in [
        (["runs"], "is not a run"),
        (["empty"], "does not start as a run's log does"),
        ([run, "-o", "missing/page.html"], "cannot be written"),
        ([run, "-o", run / "events.jsonl"], "a run's own file"),
    ]:
        refused = cli("report", *arguments)
        assert (refused.exit_code, message in refused.stderr) == (2, True)
    assert cli("replay", run).exit_code == 0


def test_a_try_that_broke_off_counts_in_its_attempt(read):
    golden = Path(__file__).parents[1] / "golden" / "0.2.0" / "billed"
    events = map(json.loads, (golden / "events.jsonl").read_text("utf-8").splitlines())
    usages = [e["usage"] for e in events if e["event"] in ("billed", "reply") and e["attempt"] == 1]
    tokens = sum(usage["input_tokens"] for usage in usages)
    assert len(usages) > 1
    assert re.search(f"Attempt 1 [^;]*; {tokens:,} tokens in", read(golden))


def test_a_call_that_was_cut_off_is_not_free(read, screen):
    class Stopped:
        def complete(self, call):
            raise KeyboardInterrupt

    run = make_run([], model=Stopped())
    assert "Spent Cost unknown; tokens unknown" in read(run)
    assert "cost unknown; tokens unknown" in screen("show", run)
