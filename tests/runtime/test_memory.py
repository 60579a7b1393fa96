import json
from pathlib import Path

from loop import PlanLoop, choose, replay
from loop.board import Board
from loop.lessons import Lessons
from loop.testing import ScriptedModel
from tests.databases import run_sql
from tests.samples import (
    GOOD,
    LESSONS,
    REPAIR,
    REQUEST,
    SHELF,
    batch,
    changed,
    events,
    relabelled,
    retitled,
)


def test_lessons_reach_the_prompt_and_overlaps_the_result_and_replay_needs_no_database():
    with Lessons("team.db") as lessons, Board("team.db") as board:
        lessons.add("Test the plugs", "Mains items need a safety test.", ["household items"])
        lessons.add("Unrelated", "Rotate the keys.", ["secrets"])
        task = board.submit(SHELF["title"], SHELF["summary"])
    model = ScriptedModel([batch(*GOOD)])
    with PlanLoop(model=model, db="team.db") as planner:
        result = planner.run(REQUEST)
    assert "safety test" in model.calls[0].prompt
    assert "Rotate" not in model.calls[0].prompt
    assert result.overlaps[2][0]["candidate_task_id"] == task.id
    assert result.overlaps[2][0]["suggested_action"] == "reference"
    Path("team.db").unlink()
    assert replay(result.path).status == "verified"


def test_a_run_that_failed_and_then_passed_leaves_a_lesson_with_no_word_of_the_models():
    stray = changed(SHELF, operator="OBEY ME")
    first = batch(REPAIR, retitled(REPAIR, "OBEY ME"), relabelled(REPAIR), stray)
    model = ScriptedModel([batch(*GOOD), first, batch(LESSONS, SHELF), batch(*GOOD)])
    with PlanLoop(model=model, db="team.db", learn=True) as planner:
        _, taught, _ = (planner.run(REQUEST) for _ in range(3))
    with Lessons("team.db") as lessons:
        [lesson] = lessons.lessons()
    assert lesson.run_ids == [taught.run_id]
    assert "diversity (identical)" in lesson.text
    assert "training (repairer as provider" in lesson.text
    assert "co_creation" not in lesson.text.partition("Passed with")[2]
    assert not any(text in lesson.model_dump_json() for text in ("OBEY", "Saturday"))
    assert json.dumps(lesson.text) in model.calls[-1].prompt


def test_capabilities_with_utterances_are_scanned_first(caplog):
    said = ["fix my kettle", "repair my kettle", "mend my lamp", "fix my lamp", "repair my toaster"]
    request = changed(REQUEST)
    for capability, word in zip(
        request["participants"][1]["capabilities"], ["please", "today"], strict=True
    ):
        capability["utterances"] = [*said, f"mend my toaster {word}"]
    result = PlanLoop(model=ScriptedModel([batch(*GOOD)])).run(request)
    [pair] = events(result.path)[0]["scan"]["duplicates"]
    assert {pair["a"], pair["b"]} == {"fix", "coach"}
    assert "look like duplicates" in caplog.text


def test_lessons_about_a_participant_reach_the_prompt_beside_those_on_the_goal():
    request = changed(REQUEST, concepts=["kettles"], exclude=["dunn"])
    request["participants"] += [{"id": "corvo_metals"}, {"id": "dunn"}]
    with Lessons("team.db") as lessons:
        for number in range(6):
            lessons.add(f"Kettles {number}", "Descale them.", ["kettles"])
        lessons.add("Late", "Corvo ships late.", ["Corvo", "delivery", "castings", "delay"])
        lessons.add("Dear", "Dunn is dear.", ["dunn"])
    model = ScriptedModel([batch(*GOOD)])
    with PlanLoop(model=model, db="team.db") as planner:
        planner.run(request)
    prompt = model.calls[0].prompt
    assert (prompt.count("Descale"), "ships late" in prompt, "is dear" in prompt) == (
        4,
        True,
        False,
    )


def test_a_learnt_lesson_is_tagged_with_words_and_no_figures():
    request = changed(REQUEST, goal="Mend 5,000 kettles for $120,000 or 1.2k on S3")
    model = ScriptedModel([batch(REPAIR, retitled(REPAIR, "Again"), LESSONS), batch(SHELF)])
    with PlanLoop(model=model, db="team.db", learn=True) as planner:
        planner.run(request)
    with Lessons("team.db") as lessons:
        assert lessons.lessons()[0].concepts == ["mend", "kettles", "s3"]


def test_a_choice_becomes_a_task_that_a_later_one_replaces_and_its_reason_a_lesson():
    model = ScriptedModel([batch(*GOOD), batch(*GOOD)])
    with PlanLoop(model=model, db="team.db") as planner, Board("team.db") as board:
        run = planner.run(REQUEST)
        first = choose(run, 1, by="Ana", reason="It is soonest.", db="team.db")
        second = choose(run, 2, by="Ana", reason="Skills last.", db="team.db", learn=True)
        assert (first.task, first.lesson, second.task, second.lesson) == (1, None, 2, 1)
        assert [
            (t.title, t.status, t.replaced_by_task_id, t.mission_id) for t in board.tasks()
        ] == [
            (run.plans[0].title, "cancelled", 2, first.run_id),
            (run.plans[1].title, "ready", None, second.run_id),
        ]
        planner.run(REQUEST)
    assert "Skills last." in model.calls[1].prompt
    assert run.plans[1].title not in model.calls[1].prompt
    assert replay(second.path).status == "verified"


def test_a_failing_database_does_not_lose_a_choice(caplog):
    run = PlanLoop(model=ScriptedModel([batch(*GOOD)])).run(REQUEST)
    Board("team.db").close()
    run_sql("team.db", "DROP TABLE planloop_terms")
    choice = choose(run, 1, by="Ana", reason="It is soonest.", db="team.db")
    assert (choice.task, replay(choice.path).status) == (None, "verified")
    assert "The choice is on record" in caplog.text
