"""Write a draft as a commented request."""

import logging
import re
import textwrap
from pathlib import Path
from typing import Any

import yaml

from loop.errors import InputError
from loop.readers.files import is_inside
from loop.records.calls import NO_MODEL
from loop.records.draft import Draft
from loop.records.kinds import AnyResult
from loop.report.saving import create, replace

_WIDTH = 100
_SMALL = {"each", "once", "highest", "count", "price", "quantity", "at_most", "at_least", "line"}
_COMMENTS = {
    "unsettled": "This request does not run while a question is here. Settle each by editing the "
    "request, then delete it.",
    "tender": "Each run reads the tables afresh. Check that each column means what its key says.",
    "policy": "Made for choosing among suppliers.",
    "measures": "PlanLoop works these totals out for each plan, and holds it to their limits.",
    "only": "A supplier without this cannot be used.",
    "constraints": "Your own rules, in your files' words. Only a reviewer checks them.",
    "tables": "Each row is a capability. Check that each column means what its name says.",
    "participants": "Quotes are the files' own words. Check whose they are, and what "
    "each number means. A fact that is null is unknown: fill it in, or no plan can use that offer.",
    "sources": "What the quotes are checked against. Models see only the quotes.",
}


def write_request(draft: AnyResult, *, force: bool = False, anywhere: bool = False) -> Draft:
    """The draft, saying where it was written: to its run's folder, if not where it should be.

    A log may be someone else's, so a resumed draft writes only below the working folder.
    """
    assert isinstance(draft, Draft)
    data, file = request_text(draft).encode(), draft.file
    if draft.output:
        if not (anywhere or (is_inside(Path(), file) and file.suffix.lower() in (".yaml", ".yml"))):
            problem = "lies outside the working folder"
        elif not (problem := _write(file, data, force)):
            return draft
        if not draft.path.is_dir():  # A run in a database has no folder.
            raise InputError(
                f"{file}: {problem}. The request is in `planloop show {draft.run_id} --json`."
            )
        draft = draft.model_copy(update={"output": None})
        message = "%s %s, so the request is in %s. Move it there, as its paths start there."
        logging.getLogger("loop").warning(message, file, problem, draft.file)
    if draft.path.is_dir() and (problem := _write(draft.file, data, force=True)):
        raise InputError(f"{draft.file}: {problem}. Correct that, and resume the run.")
    return draft


def request_text(draft: Draft) -> str:
    """The request as YAML, with what a person should check."""
    how = "with no model" if draft.model == NO_MODEL else f"by {draft.model}"
    opening = f"Drafted {how} in run {draft.run_id}. Check it before you rely on it."
    blocks = [_comment(opening)]
    for key, value in draft.request.items():
        text = _comment(_COMMENTS.get(key, ""))
        if key == "measures" and isinstance(value, dict):
            text += "measures:\n"
            for name, measure in value.items():
                text += textwrap.indent(_basis(draft, name) + _dump({name: measure}), "  ")
        else:
            text += _basis(draft, key) + _dump({key: value})
        blocks.append(text)
    asked = draft.request.get("unsettled")
    others = [each for each in draft.unsettled if not (isinstance(asked, list) and each in asked)]
    blocks += [
        _comment(f"{title}:") + "".join(_comment(f"- {each}") for each in lines)
        for title, lines in remarks(draft.model_copy(update={"unsettled": others})).items()
    ]
    return "\n".join(blocks)


def remarks(draft: Draft) -> dict[str, list[str]]:
    """Under their headings, for the file and the screen. What stops the request comes last."""
    found = {"Left out": draft.dropped, "To check": draft.doubts, "Missing": draft.missing}
    found["To settle"] = draft.unsettled
    return {title: lines for title, lines in found.items() if lines}


def _write(file: Path, data: bytes, force: bool) -> str:
    """Why it could not be done, if so."""
    try:
        (replace if force else create)(file, data)
    except FileExistsError:
        return "" if file.is_file() and file.read_bytes() == data else "exists by now"
    except (OSError, ValueError) as error:
        return f"cannot be written ({getattr(error, 'strerror', error)})"
    return ""


def _basis(draft: Draft, name: str) -> str:
    return _comment(f"From {draft.basis[name]}") if name in draft.basis else ""


def _comment(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text)
    return "".join(f"# {line}\n" for line in textwrap.wrap(printable, _WIDTH - 4))


class _Dumper(yaml.SafeDumper):
    """Lays a request out as people do: lists indented, and only facts and measures in braces."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
        return super().represent_scalar(
            tag, value, '"' if re.search("'.*: |: .*'", value) else style
        )

    def represent_mapping(self, tag: str, mapping: Any, flow_style: bool | None = None) -> Any:
        is_small = "quote" not in mapping and any(
            key in _SMALL and not isinstance(value, dict) for key, value in mapping.items()
        )
        return super().represent_mapping(tag, mapping, is_small)


def _dump(data: dict[str, Any]) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_WIDTH - 10)
