"""What the input of three attempts costs, by the vendors' cache rules and published prices.

    python benchmarks/billed_input.py

Needs the [bench] extra. The requests are those that each client really sends. `Cache` applies the
documented rules to them, at four characters a token, so no figure here is a vendor's bill.
"""

import json
import sys
import tempfile
from itertools import accumulate, takewhile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from benchmarks import contenders
from benchmarks.peers import REPLIES, as_asked, without_keys
from loop import Usage
from loop.providers.prices import published
from tests.loopback import KEY, Loopback

MODELS = ("anthropic:claude-sonnet-5-6", "openai:gpt-6.2-sol", "openai:gpt-5.5")
LEAST_CACHED = 1024
MARKS = ("cache_control", "prompt_cache_breakpoint")


class Cache:
    """Claude stores a prompt up to each mark. GPT from 5.6 does too, and unless told otherwise
    the whole of it. Older GPT models reuse any repeated start, and charge nothing to store it.
    """

    def __init__(self, model):
        self.model, self.stored = model, [""]

    def usage(self, body):
        texts, marks = zip(*parts(body), strict=True)
        starts = list(accumulate(texts))
        prompt = starts[-1]
        if self.model == "openai:gpt-5.5":
            read = max((shared_start(prompt, each) for each in self.stored), key=len)
            self.stored.append(prompt)
            return usage(prompt, read, read)
        marked = [start for start, mark in zip(starts, marks, strict=True) if mark]
        if "gpt" in self.model and body.get("prompt_cache_options", {}).get("mode") != "explicit":
            marked.append(prompt)
        marked = [start for start in marked if tokens(start) >= LEAST_CACHED]
        longest = max(marked, key=len, default="")
        read = max(filter(longest.startswith, self.stored), key=len)
        self.stored += marked
        return usage(prompt, read, longest)


def parts(body):
    """The prompt's parts in the order in which they are cached, and whether each is marked."""
    for key in ("tools", "response_format", "output_config"):
        if key in body:
            yield json.dumps(body[key], separators=(",", ":")), False
    for message in [{"content": body.get("system")}, *body["messages"]]:
        content = message.get("content") or []
        for part in [{"text": content}] if isinstance(content, str) else content:
            bare = json.dumps({k: v for k, v in part.items() if k not in MARKS}, separators=",:")
            yield part.get("text", bare), any(mark in part for mark in MARKS)
        for call in message.get("tool_calls") or ():
            yield call["function"]["arguments"], False


def shared_start(one, other):
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return "".join(letter for letter, _ in pairs)


def tokens(text):
    return len(text) // 4


def usage(prompt, read, stored):
    cached = tokens(read) if tokens(read) >= LEAST_CACHED else 0
    written = tokens(stored) - tokens(read)
    return Usage(input_tokens=tokens(prompt), cached_tokens=cached, cache_write_tokens=written)


def measure(server, model, ask):
    """Input tokens, how many of them were read from the cache, and their cost in cents."""
    replies = iter(REPLIES)
    server.script, server.requests = lambda body: as_asked(next(replies), body), []
    if (len(ask()), len(server.requests)) != (3, 3):
        sys.exit("A client did not get three plans in three attempts.")
    cache = Cache(model)
    spent = [cache.usage(request["body"]) for request in server.requests]
    cents = 100 * sum(published(model, each) for each in spent)
    return sum(u.input_tokens for u in spent), sum(u.cached_tokens for u in spent), cents


if __name__ == "__main__":
    without_keys()
    print(f"{'':40} tokens  cached   cents  to Instructor's")
    with Loopback() as server, tempfile.TemporaryDirectory() as runs:
        for model in MODELS:
            address = {"base_url": server.base_url(model.split(":")[0]), "api_key": KEY}
            clients = {
                "PlanLoop": contenders.with_planloop(address, runs, model),
                "Instructor": contenders.with_instructor(address, model),
                "Pydantic AI": contenders.with_pydantic_ai(address, model),
            }
            found = {name: measure(server, model, ask) for name, (ask, _) in clients.items()}
            for name, (read, cached, cents) in found.items():
                ratio = cents / found["Instructor"][2]
                print(f"{model:28}{name:12}{read:7,}{cached:8,}{cents:8.2f}{ratio:8.2f}")
