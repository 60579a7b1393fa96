"""Ways to damage data and bytes at random, for the fuzzing."""

import copy
import hashlib
import json
import zipfile
from pathlib import Path

import yaml

from tests.samples import events

ODD_VALUES = [
    *(None, True, 0, -1, 2**64, 10**400, 1e308, 0.5, float("nan"), float("inf")),
    *("", " ", "\x00", "\ud83d", "\u2028", "\x1f", "-", "²", "İ", "a:b", "{{ 7 }}", "x" * 5000),
    *([], {}, [[]], [None], {"": {}}, {"$ref": "#"}, json.loads("[" * 45 + "]" * 45)),
]
ODD_BYTES = [*(bytes([byte]) for byte in b"\x00\xff\n\r\t\"'\\{}[],:&*!|#-"), b"<<: ", b"1e999"]
ODD_CELLS = [
    *(
        "",
        "-",
        "n/a",
        "1,2,3",
        "1.200,5",
        "(5)",
        "-0",
        "1e999",
        "9" * 400,
        "٣",
        "½",
        "5%",
        "$",
        "€5",
    ),
    *("6 weeks", "=1/0", "#REF!", "a\nb", '"', "Supplier", "Total", "2030-01-02", "\u202e5"),
]


def slots(data):
    """Every container in the data, with each of its keys."""
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from slots(data[key])


def reshaped(data, dice):
    """A copy with one or two values dropped, renamed, made odd, or taken from elsewhere in it."""
    data = copy.deepcopy(data)
    for _ in range(dice.randint(1, 2)):
        (holder, key), (other, other_key) = dice.choices(list(slots(data)) or [([0], 0)], k=2)
        odd = copy.deepcopy(dice.choice(ODD_VALUES))
        match dice.randrange(6):
            case 0:
                del holder[key]
            case 1:
                holder[key] = copy.deepcopy(other[other_key])
            case 2 if isinstance(holder, dict):
                holder[str(odd)] = holder.pop(key)
            case _:
                holder[key] = odd
    return data


def spliced(content, dice):
    at = dice.randrange(len(content))
    return content[:at] + dice.choice(ODD_BYTES) + content[at + dice.choice([0, 1, 30, 10**6]) :]


def damaged(data, dice, dump=json.dumps):
    if dice.random() < 0.25:
        return spliced(dump(data).encode(), dice)
    return dump(reshaped(data, dice)).encode()


def damaged_file(data, dice):
    name, dump = dice.choice([("input.json", json.dumps), ("input.yaml", yaml.safe_dump)])
    Path(name).write_bytes(damaged(data, dice, dump))
    return Path(name)


def damage_file(path, dice):
    """A workbook or a Word file is a ZIP, whose checksums would catch most damage from outside."""
    if not zipfile.is_zipfile(path) or dice.random() < 0.2:
        path.write_bytes(spliced(path.read_bytes(), dice))
        return
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = dice.choice([name for name in parts if "theme" not in name])
    with zipfile.ZipFile(path, "w") as archive:
        for each, content in parts.items():
            archive.writestr(each, spliced(content, dice) if each == name else content)


def damage_log(run, dice):
    """Most cases mend the hash chain after the damage, so as to reach what lies behind it."""
    log, logged = run / "events.jsonl", events(run)
    if dice.random() < 0.2:
        log.write_bytes(spliced(log.read_bytes(), dice))
        return
    at = dice.randrange(len(logged))
    logged[at] = reshaped(logged[at], dice)
    lines = [json.dumps(event).encode() for event in logged[:1]]
    for event in logged[1:]:
        link = {"prev": hashlib.sha256(lines[-1]).hexdigest()}
        lines.append(json.dumps(event | link).encode())
    log.write_bytes(b"\n".join([*lines, b""]))
