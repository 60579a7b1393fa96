"""Find the JSON in a reply, past any thinking. Whatever it holds ends in data or a finding."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from loop.records.calls import Reply
from loop.records.data import JSON, MAX_BYTES, tidy
from loop.records.text import quoted, well_formed
from loop.records.verdict import Finding

_MAX_FAILURES = 200
_THINKING = "(?:think|thinking|thought|reasoning)"
_THOUGHT_BEGINS = re.compile(rf"\s*(?:<{_THINKING}>|\[THINK])", re.IGNORECASE)
THOUGHT_ENDS = re.compile(rf"</{_THINKING}>|\[/THINK]", re.IGNORECASE)
_OPENING = r"""\{\s*(?:["']|/[/*]|\w+\s*:)|\[\s*(?:\{|/[/*])"""
_MARK = re.compile(rf"(?P<tag>{THOUGHT_ENDS.pattern})|{_OPENING}", re.IGNORECASE)
_TOKEN = re.compile(
    r""""(?:[^"\\]++|\\.)*+"?|(?<!\w)'(?:[^'\\\n]++|\\.)*+'?|//.*|/\*(?s:.*?)(?:\*/|\Z)|[][{}]"""
)


@dataclass(frozen=True)
class Broken:
    """Text that is whole, as its brackets close, but is not valid JSON."""

    text: str
    error: json.JSONDecodeError


@dataclass
class Answer:
    """What a reply holds after its thinking."""

    text: str
    still_thinking: bool = False
    """Whether a thought was begun and never ended."""
    values: list[Any] = field(default_factory=list)
    """Each outermost object or list of objects, or a `Broken` or an exception in its place."""

    @property
    def ends_in_prose(self) -> bool:
        """Whether words follow its last JSON."""
        return not self.text.rstrip("`\n ").endswith(("}", "]"))


def unusable(reply: Reply) -> Finding | None:
    """The finding for a reply that did not come whole."""
    if reply.stop == "refused":
        said = f" It said: {quoted(reply.text, 160)}" if reply.text.strip() else ""
        return fault("refused", f"The model refused. Reword the goal, or use another model.{said}")
    if reply.stop == "cut_off":
        return fault(
            "cut_off",
            "The reply was cut off at the output limit. Write shorter text, or raise max_tokens.",
        )
    if not reply.text.strip():
        return fault("empty", "The reply was empty. Answer with the JSON, or use another model.")
    if len(reply.text) > MAX_BYTES:
        return fault("too_large", "The reply is over 10 MB. Write far less.")
    return None


def fault(code: str, message: str) -> Finding:
    """A finding about a reply as a whole."""
    return Finding(check="schema", code=code, message=message)


def read_answer(reply: Reply) -> str:
    """The short answer to a step: a JSON string, an object's `answer`, or bare text."""
    answer = scan(reply.text)
    for value in reversed(answer.values):  # Those before the last are drafts.
        if isinstance(value, dict) and isinstance(value.get("answer"), str):
            return str(value["answer"]).strip()
    text = "" if answer.still_thinking else unfenced(answer.text)
    try:
        return well_formed(json.loads(text)).strip() if text.startswith('"') else text
    except ValueError:
        return text.strip('"')


def read_object(reply: Reply) -> dict[str, Any]:
    """The reply's JSON object, or an empty one. Of several, the last is the answer.

    Those before it are examples, or second thoughts. Nothing is taken from a broken one.
    """
    values = scan(reply.text, salvage=False).values
    return values[-1] if values and isinstance(values[-1], dict) else {}


def whole_object(reply: Reply) -> dict[str, Any]:
    """As `read_object`, but empty for a reply that did not come whole."""
    return {} if unusable(reply) else read_object(reply)


def unfenced(text: str) -> str:
    """The text without a Markdown fence around it."""
    return text.strip().removeprefix("```json").strip("`\n ")


def scan(reply: str, *, salvage: bool = True) -> Answer:
    """With `salvage`, the whole parts of a value that never closes are found too."""
    text = well_formed(reply)
    thinking = bool(_THOUGHT_BEGINS.match(text))
    if thinking and (ended := THOUGHT_ENDS.search(text)):
        text, thinking = text[ended.end() :], False
    answer = Answer(text, thinking)
    at, failures, allowance = 0, 0, 8 * len(text) + 50_000
    while failures < _MAX_FAILURES and allowance > 0 and (mark := _MARK.search(text, at)):
        start, at = mark.start(), mark.end()
        if mark["tag"]:  # Some servers drop the opening tag, so all before was thinking.
            answer = Answer(text[at:])
            continue
        try:
            value, at = JSON.raw_decode(text, start)
            answer.values.append(tidy(value))
        except json.JSONDecodeError as error:
            end, closes = _extent(text, start)
            failures, allowance = failures + 1, allowance - (end - start)
            whole = closes and not THOUGHT_ENDS.search(text, start, end)
            answer.values.append(Broken(text[start:end], error) if whole else error)
            at = end if whole or not salvage else start + 1
        except (ValueError, RecursionError) as error:
            end, _ = _extent(text, start)
            answer.values.append(error)
            failures, at = failures + 1, max(at, end)
    return answer


def _extent(text: str, start: int) -> tuple[int, bool]:
    """Where the value that opens at `start` ends, and whether its brackets close there."""
    closers: list[str] = []
    for token in _TOKEN.finditer(text, start):
        if (sign := token[0]) in "{[":
            closers.append("}" if sign == "{" else "]")
        elif sign in "}]" and (closers.pop() != sign or not closers):
            return token.end(), not closers and sign == ("}" if text[start] == "{" else "]")
    return len(text), False
