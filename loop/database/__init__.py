"""What runs, the board and the lessons share: a database, its tables and its migrations. Private.

This module alone needs no extra.
"""

import re

# A mistyped URL or libpq's `key=value` form must not become a file named after the password.
_NOT_A_PATH = re.compile(
    r"://|^\s*[\w+]{2,}(:/|(//\w*)?:.*@)|^\s*sqlite:|password\s*=", re.IGNORECASE
)
_PASSWORD = re.compile(r"(:/{1,2}[^\s:/]*:)\S+(?=@)|(password\s*=\s*)[^\s&]+", re.IGNORECASE)


def is_url(text: str) -> bool:
    """Whether it was meant as a URL, and so may be neither made into a path nor repeated."""
    return bool(_NOT_A_PATH.search(text))


def without_passwords(message: str) -> str:
    """For a message that may repeat an address which was typed where none belongs."""
    return _PASSWORD.sub(r"\1\2***", message)
