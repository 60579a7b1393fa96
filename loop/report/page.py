"""Render the page. Every value is escaped, and its policy allows one style sheet and no more."""

import base64
import hashlib
import json
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from loop.problem.wording import limits_of
from loop.records.draft import Draft
from loop.records.facts import written
from loop.records.request import MAX_PLANS_PER_RUN
from loop.records.text import capital, counted, joined, listed, spaced
from loop.report import tables, words
from loop.report.diagram import panels
from loop.report.differences import differences
from loop.report.glance import glances
from loop.report.lineage import fact_changes
from loop.report.plot import plots
from loop.report.story import Story
from loop.verify.replay import Replay

_HUES = 6
_SHADES = (0.2, 0.4, 0.55, 0.7, 0.85, 0.95)


def page(story: Story) -> str:
    """A thread's report as HTML."""
    names = dict.fromkeys(role.participant for card in story.cards for role in card.plan.roles)
    hues = {name: number % _HUES for number, name in enumerate(names)}
    return _render(
        "page.html",
        story.goal,
        story=story,
        first=story.rounds[0],
        hues=hues,
        anchors=_anchors(story),
        glances=glances(story),
        map=differences(story),
    )


def draft_page(draft: Draft, replay: Replay) -> str:
    """A drafted request as HTML."""
    return _render("draft.html", draft.goal, draft=draft, replay=replay)


def _render(template: str, goal: str, **values: object) -> str:
    style = _environment().get_template("style.css").render()
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    html = _environment().get_template(template)
    return words.inert(html.render(goal=goal, style=style, style_hash=digest, **values))


def _anchors(story: Story) -> dict[str, dict[str, str]]:
    """Where the page has each participant and source. They are numbered, as an id is any text."""
    parties = story.participants if story.private else []
    sources = story.current.request.sources if story.private and not story.hidden else []
    return {
        "participants": {each.id: f"party-{n}" for n, each in enumerate(parties, 1)},
        "sources": {source.id: f"source-{n}" for n, source in enumerate(sources, 1)},
    }


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("loop.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["most_plans"] = MAX_PLANS_PER_RUN
    environment.filters |= {
        "counted": counted,
        "listed": listed,
        "joined": joined,
        "written": written,
        "spaced": spaced,
        "capital": capital,
        "limits_of": limits_of,
        "pieces": words.pieces,
        "plainly": words.plainly,
        "shown": tables.shown,
        "panels": panels,
        "plots": plots,
        "fact_changes": fact_changes,
        "percent": "{:.0%}".format,
        "shade": lambda distance: sum(distance >= step for step in _SHADES),
        "json": lambda data, indent=None: json.dumps(data, ensure_ascii=False, indent=indent),
        "when": words.when,
        "spent": words.spent,
    }
    return environment
