import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from loop import InputError
from loop.readers.request import load_request
from tests.samples import ROOT

CLEAN = (ROOT / "request.yaml").read_text(encoding="utf-8").replace("retired", "retraité 退休")
SMALL = "goal: g\nparticipants: [ann]\n"


@pytest.fixture
def load(tmp_path):
    def load(content, name="request.yaml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_request(tmp_path / name)

    return load


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("goal:", "Goal:").replace("capabilities:", "CAPABILITIES:"),
        f"---\n{CLEAN}\n---\n",
        CLEAN.replace("quote: I mend kettles", "quote: i MEND   kettles"),
    ],
    ids=["bom", "utf-16", "no bom", "cr", "key case", "markers", "quote case"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(load, saved):
    def content(request):
        return request.model_dump_json().lower().replace("   ", " ")

    assert content(load(saved)) == content(load(CLEAN))


def test_json_with_tabs_and_escapes_reads_as_yaml_does(load):
    data = yaml.safe_load(CLEAN) | {"context": "😀"}
    assert load(json.dumps(data, indent="\t"), "r.json") == load_request(data)


@pytest.mark.parametrize("name", ["no", "007", "1.10", "2024", "2024-01-05", "true", "Mrs Okafor"])
def test_ids_stay_as_typed(load, name):
    request = load(f"goal: g\nparticipants:\n- id: {name}\n  capabilities: [{{id: {name}}}]")
    assert request.participants[0].ids == [name, name]


def test_free_json_fields_keep_their_types(load):
    request = load(SMALL + "metadata: {n: 3, code: 1.10, quoted: '3', ok: true, none: null}")
    assert request.metadata == {"n": 3, "code": "1.10", "quoted": "3", "ok": True, "none": None}


BOMB = "a0: &a0 [xxxxxxxxxx]\n" + "".join(
    f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "is empty"),
        ("- a\n- b", "should be a mapping"),
        (SMALL + "goal: again", "line 3: repeats the key 'goal'"),
        (SMALL + "GOAL: again", "line 3, GOAL: repeats the key"),
        (
            SMALL + "contxt: c",
            "line 3, contxt: 'contxt' is not a known key. Did you mean 'context'",
        ),
        ("goal: g\nParticipants:\n- id: a\n- about: b", "line 4, Participants[2].id: is missing"),
        (SMALL + "plans: three", "line 3, plans: should be a whole number"),
        (SMALL + "plans: 51", "less than or equal to 50"),
        ("goal: a: b\n", "line 1: is not valid YAML"),
        ("goal: g\nparticipants:\n\t- a", "not tabs"),
        (SMALL + "constraints:\n- Budget: 50", "Text that holds ': ' needs quotes"),
        (SMALL + "---\n" + SMALL, "second document"),
        (SMALL + "context: \x07", "line 3: holds a control character"),
        ("goal: g\ncontext: café".encode("cp1252"), "line 2: is not UTF-8 text"),
        ("goal: " + "[" * 100_000, "nested more than 50 deep"),
        (BOMB, "expand past 10 MB"),
        ("#" * 32_000_001, "larger than 32 MB"),
        (f"goal: g\nparticipants: {[f'p{n}' for n in range(2001)]}", "Keep 2,000 at most"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_wrong_file_names_itself_the_place_and_the_fix(load, content, expected):
    with pytest.raises(InputError, match=r"request\.yaml") as error:
        load(content)
    assert expected in str(error.value)


@pytest.mark.parametrize(
    ("content", "expected"),
    [('{"goal": "g"\n"a"}', "line 2"), ('{"a": 1, "a": 2}', "repeats"), ("[" * 100_000, "nested")],
    ids=["comma", "repeat", "deep"],
)
def test_wrong_json_is_explained(load, content, expected):
    with pytest.raises(InputError, match=expected):
        load(content, "request.json")


@given(at=st.integers(0, len(CLEAN)), cut=st.integers(0, 40), junk=st.binary(max_size=4))
def test_a_damaged_file_gives_a_request_or_an_input_error(tmp_path_factory, at, cut, junk):
    path = tmp_path_factory.mktemp("fuzz") / "request.yaml"
    path.write_bytes(CLEAN.encode()[:at] + junk + CLEAN.encode()[at + cut :])
    try:
        outcome = load_request(path).goal
    except InputError as error:
        outcome = "request.yaml" in str(error)
    assert outcome


@pytest.mark.parametrize(
    "line",
    [
        "goal: Clear ticket #482 before the audit",
        "goal: Clear ticket  #482",
        "goal: Clear ticket # 482",
        "goal: Clear ticket\n  #482 before the audit",
        "goal: Café für Tür #7",
        "goal: Fix #login-bug",
        "goal: Order part # A-113",
        "goal: Cut the # of suppliers",
        "goal: Press # to go on",
        "context: #1 priority is safety",
        "context: #ff0000",
        "constraints: [Use bay #4]",
    ],
)
def test_a_text_that_a_hash_may_have_cut_is_refused(load, line):
    with pytest.raises(InputError, match=r"request\.yaml, line \d: .*quotes"):
        load(f"participants: [a]\n{line}\n")


@pytest.mark.parametrize(
    ("line", "goal"),
    [
        ("goal: 'Clear ticket #482' #urgent", "Clear ticket #482"),
        ("goal: >-\n  Clear ticket #482", "Clear ticket #482"),
        ("goal: Clear the ticket # a comment", "Clear the ticket"),
        ("goal: Clear the ticket   #comment", "Clear the ticket"),
        ("goal: Clear it  # 2 days at most", "Clear it"),
        ("goal: Clear it\n#1 of the notes", "Clear it"),
        ("goal: Port it to C#\nplans: 3 #enough", "Port it to C#"),
    ],
)
def test_a_comment_stays_a_comment(load, line, goal):
    assert load(f"participants: [a]\n{line}\n").goal == goal


def test_aliases_that_multiply_are_refused_early():
    levels = [f"  l{n}: &l{n} [{', '.join([f'*l{n - 1}' if n else 'x'] * 10)}]" for n in range(6)]
    Path("r.yaml").write_text("\n".join(["goal: g", "participants: [a]", "metadata:", *levels]))
    with pytest.raises(InputError, match=r"line 8: has aliases that expand"):
        load_request("r.yaml")
