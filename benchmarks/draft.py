"""How many of a request's quoted capabilities does `draft` find in its sources alone?

    python benchmarks/draft.py FOLDER [--model local] [--runs DIR]

FOLDER holds `*.request.yaml` files. Each one's goal and source texts go to the model, and nothing
else. A capability is found if a drafted capability's quote holds its quote, or most of its words
in a row. Since a draft could find them all by taking every sentence, the share of sentences with no
such capability that it took is shown too, and so is whether the party's name fits.
"""

import argparse
import time
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from loop import AttemptsExhausted, PlanLoop
from loop.readers.evidence import comparable
from loop.readers.request import load_request
from loop.readers.sentences import sentences
from loop.records.languages import stem
from loop.records.text import words


def quotes(request):
    """Each quoted capability's participant, and its quote."""
    return [
        (each, comparable(capability.quote))
        for each in request.participants
        for capability in each.capabilities
        if capability.quote
    ]


def covers(drafted, wanted):
    shared = SequenceMatcher(None, drafted, wanted, autojunk=False).find_longest_match()
    return shared.size >= 0.8 * len(wanted)


def stems(text):
    return {stem(word) for word in words(text) if len(word) > 2} - {"the", "and"}


def score(planner, request, folder):
    files = [folder / f"{source.id}.txt" for source in request.sources]
    for file, source in zip(files, request.sources, strict=True):
        file.write_text(source.text, encoding="utf-8")
    try:
        made = planner.draft(files, goal=request.goal).request
        drafted = quotes(load_request(made | {"unsettled": []}))
    except AttemptsExhausted:
        drafted = []
    wanted = quotes(request)
    finders = [[who for who, text in drafted if covers(text, quote)] for _, quote in wanted]
    named = [
        any(stems(each.name) & stems(f"{owner.id} {owner.about}") for each in found)
        for (owner, _), found in zip(wanted, finders, strict=True)
    ]
    every = [comparable(s.text[a:b]) for s in request.sources for a, b, _ in sentences(s.text)]
    empty = [text for text in every if not any(covers(text, quote) for _, quote in wanted)]
    taken = sum(any(text in quote for _, quote in drafted) for text in empty)
    return len(wanted), sum(map(bool, finders)), sum(named), len(empty), taken


def line(name, wanted, found, named, empty, taken):
    return (
        f"{name:24} found {found:2} of {wanted:2} ({found / max(wanted, 1):4.0%}), "
        f"{named:2} under a fitting name; took {taken} of {empty} other sentences"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", default="local")
    parser.add_argument("--runs", help="Keep the logs here.")
    given = parser.parse_args()
    rows, began = [], time.process_time()
    with (
        TemporaryDirectory() as scratch,
        PlanLoop(model=given.model, runs=given.runs or scratch) as planner,
    ):
        for path in sorted(given.folder.glob("*.request.yaml")):
            rows.append(score(planner, load_request(path), Path(scratch)))
            print(line(path.name.split(".")[0], *rows[-1]), flush=True)
    print(line("all", *map(sum, zip(*rows, strict=True))))
    print(f"{time.process_time() - began:.0f} s of CPU")


if __name__ == "__main__":
    main()
