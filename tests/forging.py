"""Rewrite a log as a careful forger would, and read one as a later release would."""

import hashlib
import json
from unittest.mock import patch

from tests.samples import events, write


def forge(run, edit):
    """Edit the events, then make the chain and result.json agree with them."""
    logged, digest, lines = events(run), "0" * 64, []
    edit(logged)
    for seq, event in enumerate(logged):
        lines.append(json.dumps(event | {"seq": seq, "prev": digest}).encode())
        digest = hashlib.sha256(lines[-1]).hexdigest()
    (run / "events.jsonl").write_bytes(b"\n".join([*lines, b""]))
    write(run / "result.json", logged[-1]["result"] | {"digest": digest})


def as_a_later_release():
    """In this context no log is retraced, so only the kernel holds it."""
    return patch("loop.verify.audit.release", lambda: "99.0")
