"""The scan from input to report."""

from math import comb

from loop.errors import InputError, needs_extra
from loop.records.request import Capability, LoadedRequest
from loop.records.text import counted
from loop.scan._accepted import accept, read_accepted
from loop.scan._inputs import ScanInput, read_catalogue
from loop.scan._report import Basis, Counts, Scan, ScanReport
from loop.scan._router import Router, Routing, route

MIN_EXAMPLES = 3
_SOLID_EXAMPLES = 7

_BLIND_TO: dict[Basis, str] = {
    "lexical": "duplicates in different words, and word order",
    "embedding": "languages other than English, and differences that hang on one word or name",
    "description": "how users really ask, and a difference of one word in a long description",
    "router": "duplicates that it has learnt to tell apart, and anything it was not asked",
}


def scan(
    source: ScanInput | LoadedRequest,
    *,
    embed: bool = False,
    router: Router | str | None = None,
    held_out: ScanInput | None = None,
    accepted: ScanInput | None = None,
) -> ScanReport:
    """Report duplicate, overlapping and confusable capabilities. Needs the [scan] extra.

    `source` is a file, its content, or a request. `embed` compares meaning as well as wording.
    `router`, a function or "module:function", maps an utterance to a capability's id; it is asked
    about the utterances in `held_out`, or else the source's own. `accepted` lists pairs to keep,
    as `{a, b, reason}`.
    """
    with needs_extra("scan"):
        from loop.scan._findings import findings
    if held_out is not None and router is None:
        raise InputError("Held-out utterances are only for a router. Name one, or leave them out.")
    capabilities, notes = read_catalogue(source, "capabilities")
    entries = [] if accepted is None else read_accepted(accepted)
    unseen = None if held_out is None else read_catalogue(held_out, "held_out").capabilities
    routing = None if router is None else route(router, capabilities, unseen)

    ids = [each.id for each in capabilities]
    lacking = [len(each.utterances) < MIN_EXAMPLES for each in capabilities]
    found = findings(capabilities, lacking, routing.confusion if routing else {}, embed=embed)
    found, stale = accept(found, entries, ids)
    counts = _counts(capabilities, lacking)
    if thin := sum(MIN_EXAMPLES <= len(each.utterances) < _SOLID_EXAMPLES for each in capabilities):
        notes.append(
            f"Verdicts are less sure under {_SOLID_EXAMPLES} examples "
            f"({thin:,} of {len(ids):,} capabilities). Ten each is a good number."
        )
    return ScanReport(
        duplicates=found["duplicates"],
        overlapping=found["overlapping"],
        confusable=found["confusable"],
        counts=counts,
        too_few_examples=[name for name, few in zip(ids, lacking, strict=True) if few],
        scans=_scans(counts, embed, routing),
        stale_accepted=stale,
        notes=notes,
    )


def _counts(capabilities: list[Capability], lacking: list[bool]) -> Counts:
    described = [few for each, few in zip(capabilities, lacking, strict=True) if each.description]
    by_examples = comb(lacking.count(False), 2)
    by_description = comb(len(described), 2) - comb(described.count(False), 2)
    return Counts(
        capabilities=len(capabilities),
        pairs_by_examples=by_examples,
        pairs_by_description=by_description,
        pairs_skipped=comb(len(capabilities), 2) - by_examples - by_description,
    )


def _scans(counts: Counts, embed: bool, routing: Routing | None) -> list[Scan]:
    def entry(name: Basis, ran: object, detail: str, otherwise: str) -> Scan:
        return Scan(
            name=name,
            status="ran" if ran else "not_run",
            detail=detail if ran else otherwise,
            blind_to=_BLIND_TO[name],
        )

    examples, descriptions = counts.pairs_by_examples, counts.pairs_by_description
    router = entry("router", routing, routing.detail if routing else "", "Name one with --router.")
    return [
        entry(
            "lexical",
            examples,
            f"Compared the wording of the examples in {counted(examples, 'pair')}.",
            f"No two capabilities have {MIN_EXAMPLES} examples each.",
        ),
        entry(
            "embedding",
            embed and examples + descriptions,
            "Compared meaning with all-MiniLM-L6-v2, for text in Latin script.",
            "There was nothing to compare." if embed else "Turn it on with --embed.",
        ),
        entry(
            "description",
            descriptions,
            f"Compared only the descriptions in {counted(descriptions, 'pair')}, "
            "which is weaker evidence than examples.",
            "No pair has descriptions in place of examples.",
        ),
        router.model_copy(update={"status": "failed"}) if routing and routing.failed else router,
    ]
