"""Rewrite a log as a careful forger would."""

import hashlib
import json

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
