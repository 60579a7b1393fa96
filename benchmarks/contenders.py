"""Four ways to get three different plans from one server, each as its own documentation advises.

Each function returns `ask` and `aask`, which give the list of plans. All get PlanLoop's first
prompt and the same closed lists of labels. The peers' only check is `different`, and they keep
no log.
"""

import json
from pathlib import Path
from typing import Literal

import anthropic
import instructor
import openai
from pydantic import BaseModel, Field, model_validator
from pydantic_ai import Agent, NativeOutput
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from loop import PlanLoop
from loop.readers.request import load_request
from loop.readers.vocabulary import load_vocabulary

MODEL = "gpt-5.5"
CASE = Path(__file__).parent / "data" / "tuning" / "cases" / "spent_grain"
REQUEST = load_request(CASE.with_suffix(".request.yaml"))
CALL = PlanLoop(model=f"openai:{MODEL}").first_call(REQUEST)
LABELS = load_vocabulary(None)
COMPLAINT = "Two plans use the same capabilities. Change who does what."

Who = Literal[*(each.id for each in REQUEST.participants)]


class Role(BaseModel):
    participant: Who
    capabilities: list[Literal[*(c.id for p in REQUEST.participants for c in p.capabilities)]]
    role: Literal[*LABELS.roles]


class Edge(BaseModel):
    from_: str = Field(alias="from")
    what: str = ""
    type: Literal[*LABELS.edges]
    to: str


class Stage(BaseModel):
    number: int
    by: Who
    description: str
    action: Literal[*LABELS.actions]


class Plan(BaseModel):
    title: str
    summary: str
    operator: Literal[*LABELS.operators]
    roles: list[Role]
    edges: list[Edge]
    stages: list[Stage]


class Batch(BaseModel):
    plans: list[Plan]

    @model_validator(mode="after")
    def different(self):
        uses = {frozenset(c for r in plan.roles for c in r.capabilities) for plan in self.plans}
        if len(uses) < 3:
            raise ValueError(COMPLAINT)
        return self


def with_planloop(address, runs, model=f"openai:{MODEL}", **options):
    planner = PlanLoop(model=model, runs=runs, options=options, **address)

    async def aask():
        return (await planner.arun(REQUEST)).plans

    return lambda: planner.run(REQUEST).plans, aask


def with_instructor(address, model=f"openai:{MODEL}"):
    client, aclient = (instructor_client(address, model, each) for each in (False, True))
    asked = {"response_model": Batch, "max_retries": 3}

    async def aask():
        return (await aclient.create(messages=list(CALL.messages), **asked)).plans

    return lambda: client.create(messages=list(CALL.messages), **asked).plans, aask


def instructor_client(address, model, is_async):
    vendor, name = model.split(":")
    if vendor == "openai":
        return instructor.from_provider(f"openai/{name}", async_client=is_async, **address)
    sdk = (anthropic.AsyncAnthropic if is_async else anthropic.Anthropic)(**address)
    return instructor.from_anthropic(sdk, model=name, max_tokens=16_000)


def pydantic_ai_model(address, model=f"openai:{MODEL}"):
    vendor, name = model.split(":")
    if vendor == "openai":
        return OpenAIChatModel(name, provider=OpenAIProvider(**address))
    return AnthropicModel(name, provider=AnthropicProvider(**address))


def with_pydantic_ai(address, model=f"openai:{MODEL}"):
    system, question = (message["content"] for message in CALL.messages)
    models = (pydantic_ai_model(address, model) for _ in range(2))
    # An agent's connections belong to one event loop, and `run_sync` has its own.
    output = NativeOutput(Batch) if "gpt-6" in model else Batch  # It refuses tools there.
    agent, aagent = (Agent(m, instructions=system, output_type=output, retries=2) for m in models)

    async def aask():
        return (await aagent.run(question)).output.plans

    return lambda: agent.run_sync(question).output.plans, aask


def with_bare_sdk(address):
    client, aclient = openai.OpenAI(**address), openai.AsyncOpenAI(**address)
    strict = {"name": "answer", "strict": True, "schema": CALL.schema}
    asked = {"model": MODEL, "response_format": {"type": "json_schema", "json_schema": strict}}

    def ask():
        messages = list(CALL.messages)
        for _attempt in range(3):
            reply = client.chat.completions.create(messages=messages, **asked).choices[0].message
            try:
                return Batch.model_validate_json(reply.content).plans
            except ValueError:
                messages.append({"role": "assistant", "content": reply.content})
                messages.append({"role": "user", "content": COMPLAINT})
        return []

    async def aask():
        completion = await aclient.chat.completions.create(messages=CALL.messages, **asked)
        return json.loads(completion.choices[0].message.content)["plans"]

    return ask, aask
