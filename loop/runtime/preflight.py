"""Before a run: warn of capabilities that are really one, which would let a model fake variety."""

import logging
from typing import Any

from loop.errors import InputError
from loop.records.request import LoadedRequest

_log = logging.getLogger("loop")


def scan_capabilities(request: LoadedRequest) -> dict[str, Any] | None:
    """The scan's report, if any capability has utterances. It never stops a run."""
    if not any(c.utterances for each in request.participants for c in each.capabilities):
        return None
    from loop.scan import scan

    try:
        report = scan(request)
    except InputError as error:
        _log.warning("The capabilities were not scanned for duplicates. %s", error)
        return {"skipped": str(error)}
    for kind, pairs in (("duplicates", report.duplicates), ("near twins", report.overlapping)):
        for pair in pairs[:10]:
            _log.warning("Warning: %s and %s look like %s. %s", pair.a, pair.b, kind, pair.advice)
    return report.model_dump(mode="json")
