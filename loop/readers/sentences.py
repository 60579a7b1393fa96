"""Cut a text into headings and sentences, as notes, letters and wrapped pages have them."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from loop.readers.documents.marks import BORDER, Voice
from loop.records.draft import Sentence

LONGEST = 600

_MARKER = re.compile(r"(?:[-*+•‣▪◦–]|\d{1,3}[.)]|#{1,6})\s+|[•‣▪◦]|\[\^\d+\] ")
_HEADING = re.compile(
    rf"#{{1,6}}\s|(?:From|To|Cc|Date|Sent|Subject):|\*\*[^*]+\*\*:?$|(?m:{BORDER.pattern})"
)
_END = re.compile(r"""[.!?][)"'’”*]*(?:\[\^\d+\])*(?=\s)|[。！？]""")
_SHORTENED = re.compile(
    r"(?:\b(?:inc|ltd|co|corp|bros|mr|mrs|ms|dr|prof|st|no|nr|approx|ca|vs|min|max|qty|est|incl"
    r"|excl|bzw|inkl|zzgl|rs|[^\W\d])|\w\.\w+)$",
    re.IGNORECASE,
)
_WRAPPED = 55  # A shorter line was ended on purpose.


def sentences(text: str) -> list[Sentence]:
    """In order. What has no letter or digit, such as a rule, is left out."""
    found = []
    for start, end in _blocks(text):
        is_heading = bool(_HEADING.match(text, start, end)) and end - start < LONGEST
        if marker := _MARKER.match(text, start, end):
            start = marker.end()
        is_row = text.startswith("|", start) and end - start < LONGEST
        for first, last in [(start, end)] if is_heading or is_row else _split(text, start, end):
            if re.search(r"[^\W_]", words := text[first:last]):
                first += len(words) - len(words.lstrip())
                found.append(Sentence(first, first + len(words.strip()), is_heading))
    return found


def voices(text: str, found: Iterable[Sentence]) -> list[Voice]:
    """For each sentence, whether it is the writer's own or of a quoted or forwarded message."""
    around: list[Voice] = []
    starts = [0]
    spoken: list[Voice] = ["own"]
    for border in BORDER.finditer(text):
        if border[1] == "Start":
            around.append("quoted" if border[2] == "quoted" else "forwarded")
        else:
            del around[-1:]
        starts.append(border.start() if border[1] == "Start" else border.end())
        spoken.append("quoted" if "quoted" in around else "forwarded" if around else "own")
    return [spoken[bisect_right(starts, each.start) - 1] for each in found]


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs, list items, headings and rows of tables."""
    start, end, before = 0, 0, ""
    for line in re.finditer(r"\S[^\n]*", text):
        words = line[0].rstrip()
        runs_on = (
            text.count("\n", end, line.start()) == 1
            and (not _MARKER.match(words) or _ends_sentence(words, before, text[start : start + 5]))
            and not (_HEADING.match(words) or _HEADING.match(before))
            and not words.startswith("|")
            and (len(before) >= _WRAPPED or words[0].islower() or before.endswith(","))
        )
        if not runs_on:
            yield start, end
            start = line.start()
        end, before = line.start() + len(words), words
    yield start, end


def _ends_sentence(line: str, before: str, opening: str) -> bool:
    """Whether the "500." that starts a line ends "The minimum is", and is no list's number."""
    number, earlier = (re.match(r"(\d+)[.)] ", each) for each in (line, opening))
    next_in_list = int(earlier[1]) + 1 if earlier else 1
    return bool(number and int(number[1]) != next_in_list and before[-1:].isalpha())


def _split(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for stop in _END.finditer(text, start, end):
        word = text[max(start, stop.start() - 8) : stop.start()]
        if not (stop[0] == "." and _SHORTENED.search(word) and not word[-1].isdigit()):
            yield from _shortened(text, start, stop.end())
            start = stop.end()
    yield from _shortened(text, start, end)


def _shortened(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > LONGEST:
        breaks = (text.rfind(mark, start + LONGEST // 2, start + LONGEST) for mark in "\n; ")
        cut = next((at + 1 for at in breaks if at > 0), start + LONGEST)
        yield start, cut
        start = cut
    yield start, end
