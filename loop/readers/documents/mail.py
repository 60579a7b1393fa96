"""The text of an e-mail, with the messages that it quotes or forwards set apart."""

import email.policy
import logging
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import webencodings

from loop.errors import InputError
from loop.readers.documents.html import from_html
from loop.readers.documents.marks import BORDER, Voice, paragraphs, set_apart
from loop.readers.files import MAX_UNPACKED, read_bytes
from loop.records.text import listed, quoted

Part = Any

_FROM = "From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人"
_SENT = (  # From, To and Date alone may be those of a shipment.
    "Sent|Subject|Gesendet|Betreff|Envoyé|Objet|Enviado(?: el)?|Asunto|Inviato|Oggetto|Verzonden"
    "|Skickat|Sendt|Wysłano|Отправлено|发送时间|送信日時"
)
_FORWARDED = (
    "forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado"
    "|messaggio inoltrato|doorgestuurd bericht"
)
_ORIGINAL = "original message|ursprüngliche nachricht|message d'origine|mensaje original"
# What follows these lines is another message, though no sign stands before each of its lines.
_EARLIER = re.compile(
    rf"-{{2,}} ?(?:{_FORWARDED}|{_ORIGINAL}) ?-{{2,}}$|Begin forwarded message:"
    rf"|\*?(?:{_FROM}) ?[:：].*(?:\n+[\w*-]+ ?[:：].*){{0,4}}?\n+\*?(?:{_SENT}) ?[:：].*",
    re.IGNORECASE | re.MULTILINE,
)
_WROTE = re.compile(
    r"(?:On|Am|Le|El|Il|Op|Em) (?=.{0,40}\d).{1,200}(?:\n.{0,200})?"
    r"\b(?:wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu)\b.{0,100}:$",
    re.MULTILINE,
)
_FORWARD = re.compile(r"\s*(?:Fwd?|WG|TR|RV|转发) ?[:：]", re.IGNORECASE)
_MORE_THAN = re.compile(r">=? ?(?:[A-Z]{3} ?|[$€£¥₹] ?)?\d")


def read_mail(path: Path) -> str:
    """Its sender, recipients, date and subject, then every part that a mail program shows."""
    data = read_bytes(path, MAX_UNPACKED).removeprefix(b"\xef\xbb\xbf").lstrip()
    if b"\0" in data[:100]:
        raise InputError(f"{path}: is not an e-mail. Save it from the mail program as .eml.")
    message = email.message_from_bytes(data, policy=email.policy.default)
    text = _message(message, path)
    unread = (part.get_filename() for part in message.walk() if not _is_shown(part))
    if names := [quoted(name) for name in unread if name]:
        logging.getLogger("loop").warning(
            "%s: attachments are not read. Save and add %s.", path, listed(names)
        )
    return text


def _message(message: Part, path: Path) -> str:
    head = (f"{k}: {message[k]}" for k in ("From", "To", "Cc", "Date", "Subject") if message[k])
    voice: Voice = "forwarded" if _FORWARD.match(message["Subject"] or "") else "quoted"
    return paragraphs(["\n".join(head), _body(message, voice, path)])


def _is_shown(part: Part) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") and not part.is_attachment()
    return bool(is_text or part.is_multipart())


def _body(part: Part, voice: Voice, path: Path) -> str:
    """`voice` is that of an earlier message which does not say how it came to be there."""
    kind = part.get_content_type()
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise InputError(f"{path}: is encrypted or sealed. Open it, and save its text or a PDF.")
    if not _is_shown(part):
        return ""
    if kind == "message/rfc822":
        return set_apart(_message(part.get_payload(0), path), "forwarded")
    if kind == "multipart/alternative":  # The last is the one shown, and only HTML shows a strike.
        parts = sorted(part.get_payload(), key=lambda each: each.get_content_type() != "text/plain")
        return next(filter(None, (_body(each, voice, path) for each in reversed(parts))), "")
    if part.is_multipart():
        return paragraphs(_body(each, voice, path) for each in part.get_payload())
    text = _decoded(part, path)
    if kind == "text/html":
        return _without_signs(from_html(text), voice)
    lines = text.splitlines()
    if str(part.get_param("format")).lower() == "flowed":
        lines = list(_unwrapped(lines, str(part.get_param("delsp")).lower() == "yes"))
    return _without_signs(_with_signs(lines), voice)


def _decoded(part: Part, path: Path) -> str:
    """As browsers read the label. One that claims plain ASCII, or nothing, mostly hides UTF-8."""
    data: bytes = part.get_payload(decode=True)
    label = part.get_content_charset("us-ascii").replace("us-ascii", "utf-8")
    known = webencodings.lookup(label)
    try:
        if known and known.name != "replacement":
            return str(webencodings.decode(data, known, "strict")[0])
        return data.decode(label)
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"{path}: its text cannot be read as {quoted(label)}. Open it, and save it as a PDF."
        ) from error


def _unwrapped(lines: list[str], drop_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends in a space goes on in the next, at the same depth of quoting."""
    for depth, group in groupby(lines, lambda line: len(line) - len(line.lstrip(">"))):
        text = ""
        for line in group:
            words = line[depth:].removeprefix(" ")
            goes_on = words.endswith(" ") and words != "-- "
            text += words[: -1 if drop_space else None] if goes_on else f"{words}\n"
        # The space keeps the writer's own ">" from being taken for a sign of quoting.
        yield from (f"{'>' * depth} {line}" for line in text.splitlines())


def _with_signs(lines: list[str]) -> str:
    """Set apart the lines that start with ">", except where that means "more than"."""
    found: list[str] = []
    # Where a space follows each sign of quoting, a ">60" beside a quotation is not part of it.
    is_tight = any(re.match(r">(?!From )[^\W\d]", x) and not _MORE_THAN.match(x) for x in lines)
    sign = re.compile(">" if is_tight else r">(?:[\s>]|$)")
    for has_sign, group in groupby(lines, lambda line: bool(sign.match(line))):
        run = list(group)
        if has_sign and (not all(map(_MORE_THAN.match, run)) or _introduces(found)):
            inner = [re.sub("^> ?", "", line) for line in run]
            found += ["", set_apart(_with_signs(inner), "quoted"), ""]
        else:
            found += (line.strip() for line in run)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(found)).strip()


def _introduces(lines: list[str]) -> bool:
    before = "\n".join(lines[-4:]).rstrip()
    return any(wrote.end() == len(before) for wrote in _WROTE.finditer(before))


def _without_signs(text: str, voice: Voice) -> str:
    """Set apart all that follows an earlier message's head, as Outlook and Gmail write one."""
    for head in _heads(text):
        own, rest = text[: head.start()], text[head.start() :]
        voice = "forwarded" if re.search(_FORWARDED, head[0], re.IGNORECASE) else voice
        if not BORDER.match(text[head.end() : head.end() + 99].lstrip()):
            break
        if voice == "forwarded":  # Apple Mail forwards a message as a quotation.
            return paragraphs([own, _forwarded(rest)])
    else:
        return text
    # A forwarded message may quote one that is earlier still.
    later = (each for each in _heads(rest) if rest[len(head[0]) : each.start()].strip("\n-_ "))
    if voice == "forwarded" and (inner := next(later, None)):
        rest = f"{rest[: inner.start()]}{_without_signs(rest[inner.start() :], 'quoted')}"
    return paragraphs([own, set_apart(rest, voice)])


def _heads(text: str) -> Iterator[re.Match[str]]:
    """Those that are not yet set apart."""
    depth = 0
    for line in re.finditer(r".+", text):
        if border := BORDER.match(line[0]):
            depth += 1 if border[1] == "Start" else -1
        elif not depth and (
            head := _EARLIER.match(text, line.start()) or _WROTE.match(text, line.start())
        ):
            yield head


def _forwarded(text: str) -> str:
    """The text with its first quotation called a forwarded message."""
    depth, first = 0, next(BORDER.finditer(text))
    for border in BORDER.finditer(text):
        if not (depth := depth + (1 if border[1] == "Start" else -1)):
            inner = set_apart(text[first.end() : border.start()], "forwarded")
            return paragraphs([text[: first.start()], inner, text[border.end() :]])
    return text
