"""The words by which a sheet says that something is no bid, or no longer one."""

import re
from functools import lru_cache

from loop.readers.tables.cells import heading_key

_SUMMED = r"average|avg\.?|mean|median|low(est)?|high(est)?|best|previous|last year'?s?"
_ESTIMATE = re.compile(
    r"\best(imate|\.)( ?\d+)?\W*$|\bestimate \(|^estimated? (cost|price)|schätzung|should.cost"
    r"|opinion of (probable )?(\w+ )?cost|^engr?(ineer)?\W*s? est\b"
    r"|^(target|budget|current|incumbent) (price|cost|amount)"
    rf"|^({_SUMMED}|baseline|benchmark)( (of )?(\w+ )?(bid|price|quote|cost)s?)$"
    r"|^(average|median|lowest|highest|last year|baseline|benchmark|savings?|difference|opcc)$"
    r"|^budget$",
    re.IGNORECASE,
)
_OUT = "withdrawn|withdrew|no[nt][ -]?responsive|disqualified|superseded|retracted|revoked"
_OUT += "|zurückgezogen|rejected|declined|cancell?ed|discontinued"
_WHAT = r"((bid|quote|quotation|offer|price) (was |is )?)?"
_WITHDRAWN = re.compile(
    rf"^{_WHAT}({_OUT})(\W*$| ?[:,;.(–-]| \d(?![\d.,]* ?(%|of\b))"
    r"| (by|on|as|at|due|after|because) )"
    rf"|[(\[-] ?({_OUT})[)\]]?$",
    re.IGNORECASE,
)
_STATUS = re.compile(r"((bid|quote|offer)?status|availability|notes?|remarks?|comments?)?")
_LAPSED = re.compile(
    rf"(?i){_WHAT}(void|expired|lapsed|obsolete|do not use|no[ -](bid|quote)|dq|sold out"
    r"|out of stock|(un|not |no longer )(available|valid|offered))(\W*| ?[:,(–-].*)"
)
_SECTION = re.compile(rf"(?i)({_OUT}|late|expired) (bids|quot\w+s|offers|suppliers|bidders)\W*")
_WHOLE = re.compile(
    rf"(?i)\W*((this|our) )?(bid|quote|quotation|offer) ((is|was|has been) )?(now )?({_OUT}|void)\b"
    r"(\W*| (by|on|as) .*)"
)
_SAID = re.compile(rf"(?i)(?<!not )(?<!never )(?<!be )\b({_OUT})\b")


@lru_cache(maxsize=4096)
def is_estimate(name: str) -> bool:
    """Whether a bidder's name is the buyer's own figure, such as an engineer's estimate."""
    return bool(_ESTIMATE.search(" ".join(name.split())))


def is_withdrawn(text: str) -> bool:
    """Whether a cell says that its offer does not stand, whatever its heading."""
    return len(text) > 6 and bool(_WITHDRAWN.search(text))


@lru_cache(maxsize=4096)
def is_out(heading: str, text: str) -> bool:
    """As `is_withdrawn`, and also for `Status: void` or `Responsive? No`."""
    if not text or text[0].isdigit():
        return False
    key = heading_key(heading).rstrip("?")
    if re.fullmatch(r"(bid)?responsive", key):
        return text.lower() in ("no", "n", "false") or is_withdrawn(text)
    if text.lower() in ("yes", "y", "x", "true"):
        return is_withdrawn(key)
    return is_withdrawn(text) or bool(_STATUS.fullmatch(key) and _LAPSED.fullmatch(text))


def heads_withdrawn(title: str) -> bool:
    """Whether a section's title says that the offers below it do not stand."""
    return bool(_SECTION.fullmatch(title))


def withdraws_all(note: str) -> bool:
    """Whether a note on one supplier's sheet says that none of it stands."""
    return bool(_WHOLE.fullmatch(note))


def tells_of_withdrawal(note: str) -> bool:
    """Whether a sentence says that something was withdrawn or rejected."""
    return bool(_SAID.search(note))


def may_withdraw(comment: str) -> bool:
    """Whether it has such words anywhere, though it may be about something else."""
    lapsed = (
        r"(?i)\b(no longer (valid|available|offered|stands)|(do not|don['’]t) use|pulled out)\b"
    )
    return tells_of_withdrawal(comment) or bool(re.search(lapsed, comment))
