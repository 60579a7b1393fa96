from pathlib import Path

import pytest

from loop import InputError, PlanLoop, replay
from loop.mcp.confine import request_from
from loop.readers.request import load_request
from loop.testing import ScriptedModel
from tests.readers.spreadsheets import ROWS, TABLE, facts, load, save
from tests.samples import GOOD, REQUEST, changed, events, write


def citing(**capability):
    return [{"id": "ann", "capabilities": [{"id": "fix", **capability}]}]


def test_a_bare_capability_gets_an_id_and_no_source():
    request = load_request(
        {"goal": "g", "participants": [{"id": "a", "capabilities": ["Teaches beginners."]}]}
    )
    capability = request.participants[0].capabilities[0]
    assert (capability.id, capability.source) == ("teaches_beginners", None)


def test_a_quote_may_differ_in_case_spacing_and_quote_marks():
    sources = [{"id": "s", "text": "She said “I’m happy\n  to mend kettles”."}]
    participants = citing(source="s", quote="\"i'm happy to MEND")
    assert load_request({"goal": "g", "participants": participants, "sources": sources})


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"participants": citing(source="survy")}, "Did you mean 'survey'"),
        ({"participants": citing(source="survey", quote="I mend bikes")}, "is not in the source"),
        ({"participants": citing(quote="I mend")}, "a quote but no source"),
        ({"participants": ["Ann Lee", "ann_lee"]}, "used twice"),
        ({"require": ["libary"]}, "Did you mean 'library'"),
        ({"require": ["fix"], "exclude": ["repairer"]}, "ruled out by exclude"),
        ({"exclude": ["repairer", "library", "residents"]}, "leaves no participant"),
        ({"details": {"type": "objekt"}}, "not a JSON Schema"),
        ({"details": {"$ref": "http://127.0.0.1:9/s.json"}}, "only to its own parts"),
        ({"base_url": "http://127.0.0.1:9"}, "not a known key"),
        ({"differ_from": [{"title": "t"}]}, r"differ_from\[1\].summary: is missing"),
    ],
)
def test_an_inconsistent_request_is_refused(fields, expected):
    with pytest.raises(InputError, match=expected):
        load_request(changed(REQUEST, **fields))


def test_paths_are_relative_to_the_file_and_sources_stay_below_it(tmp_path):
    folder = tmp_path / "my work"
    folder.mkdir()
    (folder / "survey.md").write_text(REQUEST["sources"][0]["text"], encoding="utf-16")
    (tmp_path / "secret.md").write_text("private")
    (folder / "link.md").symlink_to(tmp_path / "secret.md")

    def load(path):
        request = changed(REQUEST, sources=[{"id": "survey", "path": path}], policy="mine.yaml")
        return load_request(write(folder / "r.json", request))

    assert load("survey.md").sources[0].text == REQUEST["sources"][0]["text"]
    assert load("survey.md").policy == str(folder / "mine.yaml")
    for outside in ("../secret.md", "link.md", str(tmp_path / "secret.md")):
        with pytest.raises(InputError, match="outside the request's folder"):
            load(outside)


def offering(**facts):
    return [{"id": "alder", "capabilities": [{"id": "housings", "facts": facts}]}]


@pytest.mark.parametrize(
    ("facts", "fields", "expected"),
    [
        ({"price": 2}, {"measures": {"cost": {"each": "prize"}}}, "cost.each.*mean 'price'"),
        ({"part": "a"}, {"measures": {"n": {"each": 1, "where": {"prat": "a"}}}}, "mean 'part'"),
        ({"certified": "a"}, {"only": {"certifed": "a"}}, "only.certifed.*mean 'certified'"),
        ({}, {"measures": {"n": {"each": 1}}}, "only capabilities with `facts`"),
        ({"price": "$21.50"}, {"measures": {"cost": {"each": "price"}}}, "price: should be a num"),
        ({"max_quantity": "3,000"}, {}, "should be a number, not '3,000'"),
        ({"step": 0}, {}, "step: should be above 0"),
        ({"min_quantity": 9, "max_quantity": 8}, {}, "is above max_quantity, which is 8"),
    ],
)
def test_facts_must_fit_what_is_done_with_them(facts, fields, expected):
    with pytest.raises(InputError, match=expected):
        load_request({"goal": "g", "participants": offering(**facts), **fields})


def test_a_number_that_its_quote_does_not_state_draws_a_warning(caplog):
    quote = "$1,200.50 each, in forty-two days"
    facts = {"price": 1200.5, "days": 42, "tooling": 400, "certified": "ISO 9001"}
    participants = citing(source="s", quote=quote, facts=facts)
    request = load_request(
        {"goal": "g", "participants": participants, "sources": [{"id": "s", "text": quote}]}
    )
    assert len(caplog.messages) == 1
    assert request.remarks == caplog.messages
    assert "tooling 400, which is not in its quote" in caplog.text


def test_a_conditions_quote_is_held_to_its_source():
    def load(quote):
        conditions = ["No weekends.", {"source": "survey", "quote": quote}]
        return load_request(changed(REQUEST, participants=[{"id": "a", "conditions": conditions}]))

    assert load("and lamps").participants[0].conditions[1].quote == "and lamps"
    with pytest.raises(InputError, match=r"conditions\[2\].quote: 'no lamps' is not in"):
        load("no lamps")


def test_among_very_many_quotes_the_false_one_is_found():
    lines = [f"Item {i} (größe {i * 7}) costs $*{i}." for i in range(3000)]
    capabilities = [{"id": f"c{i}", "source": "s", "quote": q} for i, q in enumerate(lines)]
    request = {
        "goal": "g",
        "participants": [{"id": "a", "capabilities": capabilities}],
        "sources": [{"id": "s", "text": " ".join(lines * 2)}],
    }
    assert load_request(request)
    capabilities[1234]["quote"] = "Item 1234 (größe 1)"
    with pytest.raises(InputError, match=r"capabilities\[1235\].quote"):
        load_request(request)


def test_rows_join_the_participants_that_are_listed():
    listed = [
        "plant",
        {"id": "a", "name": "Alder Castings Inc"},
        {"id": "BIRCH", "capabilities": "paints"},
    ]
    request = load(save(ROWS, "csv"), {"description": "Certificates"}, participants=listed)
    assert [each.ids for each in request.participants] == [
        ["plant"],
        ["a", "housings"],
        ["BIRCH", "paints", "housings"],
        ["cedar", "seals"],
    ]
    birch = request.capability("BIRCH", "housings")
    assert (request.name_of("cedar"), birch.description) == ("Cedar", "ISO 9001")
    assert birch.source == request.sources[1].id == "quotes.csv, row 3"
    assert request.sources[1].text.startswith("Supplier: Birch\nPart: Housings\nUnit price: 19.75")
    assert load_request(request.model_dump()).participants == request.participants
    own = {"id": "birch", "capabilities": [{"id": "housings", "facts": {"price": 18}}]}
    corrected = load("quotes.csv", participants=[own])
    assert facts(corrected)["birch", "housings"] == [18, 1200, 30, "ISO 9001"]
    assert corrected.remarks == ["quotes.csv, row 3: price is 18 as in the request, not 19.75."]


def test_a_run_from_a_table_replays_without_the_file():
    path = save([["Who", "What"], ["Library", "Notice board"]], "xlsx")
    tables = {"path": path, "participant": "who", "capability": "what"}
    result = PlanLoop(model=ScriptedModel([GOOD])).run(changed(REQUEST, tables=tables))
    Path(path).unlink()
    assert replay(result.path).status == "verified"
    assert "What: Notice board" in str(events(result.path)[0])


def test_a_table_stays_below_the_request_and_the_server_reads_none(tmp_path):
    with pytest.raises(InputError, match=r"tables\[1\].path: lies outside"):
        load("../quotes.csv")
    tables = [{"path": save(ROWS, "csv"), **TABLE}]
    with pytest.raises(InputError, match="reads no file"):
        request_from({"goal": "g", "tables": tables}, tmp_path)
