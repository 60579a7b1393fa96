"""Sign and check a choice with `ssh-keygen -Y`, as git does. Its log's first line is signed."""

import os
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from loop.errors import InputError
from loop.readers.files import read_text
from loop.records.base import OutputModel
from loop.records.text import quoted

NAMESPACE = "planloop"


class Signature(OutputModel):
    """A sound signature on a choice, and so on every run of its thread before it."""

    run_id: str
    """The choice."""
    by: str
    """Who it says chose."""
    key: str
    """The fingerprint of the key that signed."""
    confirmed: bool = False
    """Whether an allowed-signers file says that the key is theirs."""


def sign(line: bytes, key: str | os.PathLike[str]) -> str:
    """`key` is a private key's file, or a public one's whose key an agent holds."""
    path = Path(key).expanduser()
    if not path.is_file():
        raise InputError(f"{key}: is no file. Sign with an SSH key, such as ~/.ssh/id_ed25519.")
    done = _keygen(line, "sign", "-f", str(path))
    if done.returncode:
        said = quoted(done.stderr.decode(errors="replace").replace("@", ""), 300)
        raise InputError(f"{key}: cannot sign, so nothing was recorded. ssh-keygen says: {said}")
    return done.stdout.decode()


def signing_key(line: bytes, signature: str) -> str | None:
    """The fingerprint of whatever key signed just this line."""
    with TemporaryDirectory() as folder:
        done = _keygen(line, "check-novalidate", "-s", _saved(folder, "signature", signature))
    found = re.search(rb"SHA256:\S+", done.stdout)
    return found[0].decode() if found and not done.returncode else None


def read_signers(path: str | os.PathLike[str]) -> str:
    """The text of an allowed-signers file."""
    lines = [line.strip() for line in read_text(Path(path).expanduser()).splitlines()]
    for number, line in enumerate(lines, 1):
        if (
            line
            and not line.startswith("#")
            and not re.search(r"\S\s+(ssh|ecdsa|sk)-\S+\s+A", line)
        ):
            raise InputError(
                f"{path}, line {number}: is no allowed signer. Write a name, in quotes if it has "
                "spaces, and then the line of their public key's file."
            )
    return "\n".join([*lines, ""])


def is_by(line: bytes, signature: str, name: str, signers: str, when: datetime) -> bool:
    """Whether the key that signed was allowed for this name at that time."""
    with TemporaryDirectory() as folder:
        files = "-s", _saved(folder, "signature", signature), "-f", _saved(folder, "who", signers)
        moment = f"-Overify-time={when.astimezone(UTC):%Y%m%d%H%M%S}Z"
        return (
            "\0" not in name and not _keygen(line, "verify", *files, "-I", name, moment).returncode
        )


def _saved(folder: str, name: str, text: str) -> str:
    (path := Path(folder, name)).write_bytes(text.encode(errors="replace"))
    return str(path)


def _keygen(line: bytes, action: str, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["ssh-keygen", "-Y", action, "-n", NAMESPACE, *arguments]
    try:
        return subprocess.run(command, input=line, capture_output=True, check=False)
    except OSError as error:
        raise InputError(
            f"Signatures need ssh-keygen, which cannot be run ({error.strerror}). Install OpenSSH."
        ) from error
