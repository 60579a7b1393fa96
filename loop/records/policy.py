"""A policy: the thresholds by which a batch is judged, fixed before any plan is seen."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from loop.records.base import InputModel, Several, Text


def _keyword(value: Any) -> Any:
    """A choice in any case. A marker kind may be written whole, as `uses:<participant>:...`."""
    return value.partition(":")[0].strip().lower() if isinstance(value, str) else value


def _switch(value: Any) -> Any:
    """Most YAML libraries read a bare `off` as false."""
    return "off" if value is False else _keyword(value)


_Keyword = BeforeValidator(_keyword)


class Policy(InputModel):
    """How plans are judged. A key that is left out has its value in the built-in `default`."""

    frozen: bool = False
    """Says that the thresholds are settled. Without it nothing is generated or judged."""
    min_candidates: int = Field(default=3, ge=1)
    """How many plans a batch needs."""
    min_distance: float = Field(default=0.4, ge=0, le=1)
    """The least distance between the closest two. Exactly this passes."""
    max_attempts: int = Field(default=3, ge=1)
    """How often the model is asked. Retries of a failed request use none."""
    stray_labels: Annotated[Literal["map", "reject"], _Keyword] = "map"
    """Map a label by its synonyms and form, or take only the exact one."""
    require_source: bool = False
    """Whether a capability with no source is barred."""
    disguise_check: bool = True
    """Whether two plans fail that are one arrangement under different labels."""
    retry: Annotated[Literal["replace", "regenerate"], _Keyword] = "replace"
    """Keep the good plans and ask for the rest, or ask for the whole batch again."""
    extra_markers: Several[Annotated[Literal["uses", "link"], _Keyword]] = []
    """Also compare who uses which capability, or who gives to whom."""
    decisive_facets: Several[Text] = []
    """Plans that differ on one of these are different, whatever their distance."""
    facets_need_evidence: bool = True
    """Whether a facet decides only if each plan's stages or capabilities bear its value out."""
    decisive_uses: bool = True
    """Whether plans that rest on other offers or calls are different, whatever their distance."""
    decisive_suppliers: bool = False
    """Whether any other set of suppliers makes a plan different, even one that does no better."""
    trade_off: float | None = Field(default=None, gt=0, le=1)
    """Plans are different if each beats the other by this share on some measure with `prefer`."""
    claims: Annotated[Literal["off", "warn", "error"], BeforeValidator(_switch)] = "error"
    """What becomes of a sentence with a figure, credential or party that is not on record."""
    require_capability: bool = True
    """Whether a plan fails in which nobody uses any capability."""
    require_uses: bool = False
    """Whether every stage must use a capability."""
