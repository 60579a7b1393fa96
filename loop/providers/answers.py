"""Where in a message the answer is, since not every server puts it in the text."""

import json
import re

_OPENING = re.compile(r'\{\s*"|\[\s*\{')
_MAX_STARTS = 200


def answer(text: str, arguments: list[object], reasoning: str) -> str:
    """The text, or else the arguments of tool calls, or else the JSON that ends the reasoning."""
    if arguments and not _OPENING.search(text):
        return "\n".join(each if isinstance(each, str) else json.dumps(each) for each in arguments)
    return text if text.strip() else _closing_json(reasoning)


def _closing_json(reasoning: str) -> str:
    """Only what the reasoning ends in is an answer: the rest may be drafts."""
    text, at = reasoning.rstrip().removesuffix("```").rstrip(), 0
    decoder = json.JSONDecoder(strict=False)
    for _ in range(_MAX_STARTS):
        if not (opening := _OPENING.search(text, at)):
            break
        try:
            at = decoder.raw_decode(text, opening.start())[1]
        except json.JSONDecodeError as error:
            at = max(error.pos, opening.end())
            continue
        except (ValueError, RecursionError):
            break
        if at == len(text):
            return text[opening.start() :]
    return ""
