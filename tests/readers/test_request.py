import pytest

from loop import InputError
from loop.readers.request import load_request
from tests.samples import REQUEST, changed, write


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
