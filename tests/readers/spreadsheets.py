"""One table of quotes, saved in each way, and a request that reads it."""

import csv
from copy import deepcopy
from decimal import Decimal

import openpyxl

from loop.readers.request import load_request
from loop.records.facts import as_number

ROWS = [
    ["Supplier", "Part", "Unit price", "MOQ", "Lead time", "Certificates"],
    ["Alder Castings, Inc.", "Housings", "1200.50", "500", "42", "ISO 9001, IATF 16949"],
    ["Birch", "Housings", "19.75", "1200", "30", "ISO 9001"],
    ["Cedar", "Seals", "3", "", "7", ""],
]
TABLE = {
    "participant": "Supplier",
    "capability": "Part",
    "facts": {
        "price": "Unit price",
        "min_quantity": "MOQ",
        "days": "Lead time",
        "certified": "Certificates",
    },
}
MEASURES = {"cost": {"each": "price"}, "lead_time": {"highest": "days", "unit": "days"}}
FACTS = {
    ("alder_castings_inc", "housings"): [Decimal("1200.5"), 500, 42, ["ISO 9001", "IATF 16949"]],
    ("birch", "housings"): [Decimal("19.75"), 1200, 30, "ISO 9001"],
    ("cedar", "seals"): [3, None, 7, None],
}


def edited(**cells):
    """The rows with other values in some cells, as in `edited(C2="$5")`."""
    rows = deepcopy(ROWS)
    for address, value in cells.items():
        rows[int(address[1:]) - 1][ord(address[0]) - ord("A")] = value
    return rows


def grid(text):
    """Rows that are typed as `a|b // c|d`."""
    return [row.split("|") for row in text.split(" // ")]


def workbook(rows, *, numbers=True):
    """With `numbers`, a cell is stored as a number if an English Excel would make it one."""
    book = openpyxl.Workbook()
    for row in rows:
        stored = [as_number(cell) if numbers else None for cell in row]
        book.active.append(
            [c or None if n is None else n for c, n in zip(row, stored, strict=True)]
        )
    return book


def save(rows, kind):
    """Write the rows into the working folder, and give the file's name."""
    if kind in ("xlsx", "xlsx as text"):
        workbook(rows, numbers=kind == "xlsx").save("quotes.xlsx")
        return "quotes.xlsx"
    with open("quotes.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter={"csv": ",", "semicolons": ";", "tabs": "\t"}[kind]).writerows(
            rows
        )
    return "quotes.csv"


def load(path, table=None, **fields):
    tables = [{"path": path, **TABLE, **(table or {})}]
    return load_request({"goal": "Buy.", "tables": tables, "measures": MEASURES, **fields})


def facts(request):
    return {
        (each.id, capability.id): list(capability.facts.values())
        for each in request.participants
        for capability in each.capabilities
    }
