"""The text that a browser or a mail program shows for HTML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import lxml.html

from loop.readers.documents.marks import BORDER, box, lowered, paragraphs, raised, row, set_apart

Element = Any
Style = dict[str, str]

_BREAK = "\u2029"
_BLOCK = re.compile(
    "p|div|h[1-6]|[uod]l|li|d[td]|table|caption|t[dh]|blockquote|pre|hr|address|center|section"
    "|article|aside|header|footer|main|nav|fig(ure|caption)|form|fieldset|legend|details|summary"
)
_NOT_SHOWN = {"style", "script", "title", "template", "xml", "datalist", "s", "strike", "del"}
_ZERO = r"0*\.?0+[a-z%]*"
_HIDING = {
    "display": "none",
    "opacity": _ZERO,
    "text-decoration": ".*line-through.*",
    "text-decoration-line": ".*line-through.*",
    **dict.fromkeys(("left", "top", "text-indent"), r"-\d{4,}.*|-999.*"),
}
_INHERITED = ("visibility", "font-size", "color", "background", "white-space")
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(255, ?255, ?255\)")
_QUOTATION = re.compile(r"\b(?:gmail_quote|yahoo_quoted|protonmail_quote)\b")
_SELECTOR = re.compile(r"[\w-]*(?:[.#][\w-]+)*")


def from_html(html: str) -> str:
    """A paragraph for each block, and a line for each row of a table."""
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    # The parser would drop what follows the first of these, and a browser does not.
    html = re.sub(r"</(?:body|html)\s*>", "", html, flags=re.IGNORECASE)
    page = lxml.html.document_fromstring(f"{html}<p>".encode(errors="replace"), parser=parser)
    return _tidy(_Page(page).text(page, {}))


class _Page:
    def __init__(self, root: Element) -> None:
        self._rules: dict[str, list[tuple[tuple[int, ...], set[str], Style]]] = defaultdict(list)
        """Rules for a tag, classes or an id, with their rank, by the last of these names."""
        sheet = "".join(each.text or "" for each in root.iter("style"))
        sheet = re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", sheet, flags=re.DOTALL)
        sheet = re.sub(r"@[^{};@]*(?:;|\{(?:[^{}]|\{[^{}]*\})*+\})", "", sheet)  # Other screens.
        for number, rule in enumerate(sheet.lower().split("}")):
            selectors, _, declarations = rule.partition("{")
            for selector in filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(","))):
                if names := re.findall(r"[.#]?[\w-]+", selector):
                    rank = selector.count("#"), selector.count("."), len(names), number
                    self._rules[names[-1]].append((rank, set(names), _declared(declarations)))

    def text(self, element: Element, outer: Style) -> str:
        style, tag = self._style(element, outer), element.tag
        if tag in _NOT_SHOWN or _is_hidden(style):
            return ""
        if tag in ("br", "input", "select", "img"):
            return _control(element)
        if tag == "tr":
            return _row(list(self._cells(element, style)))
        text = _words(element.text, style)
        for child in element:
            text += self.text(child, style) + _words(child.tail, style)
        if tag == "sup" or style.get("vertical-align") == "super":
            return raised(text)
        if tag == "sub" or style.get("vertical-align") == "sub":
            return lowered(text)
        if _is_quotation(element):
            text = set_apart(_tidy(text), "quoted")
        elif tag == "li" or re.fullmatch("h[1-6]", tag):
            text = _tidy(text) and f"{'-' if tag == 'li' else '#'} {_tidy(text)}"
        display = style.get("display", "block" if _BLOCK.fullmatch(tag) else "inline")
        if display == "inline":
            return text
        return f" {text} " if display.startswith("inline") else f"{_BREAK}{text}{_BREAK}"

    def _cells(self, element: Element, style: Style) -> Iterator[str]:
        for cell in element:
            yield _tidy(self.text(cell, style))
            if span := re.fullmatch(r"\d\d?", cell.get("colspan", "")):
                yield from [""] * (int(span[0]) - 1)

    def _style(self, element: Element, outer: Style) -> Style:
        classes = (f".{name}" for name in element.get("class", "").lower().split())
        names = {element.tag, f"#{element.get('id', '').lower()}", *classes}
        style = {name: outer[name] for name in _INHERITED if name in outer}
        for attribute, name in (("color", "color"), ("bgcolor", "background"), ("background",) * 2):
            if value := element.get(attribute):
                style[name] = value.lower()
        if element.get("hidden") is not None:
            style["display"] = "none"
        if element.tag in ("pre", "textarea"):
            style["white-space"] = "pre"
        rules = (rule for name in names for rule in self._rules.get(name, ()) if rule[1] <= names)
        for _, _, declared in sorted(rules, key=lambda rule: rule[0]):
            style |= declared
        return style | _declared(element.get("style", "").lower())


def _declared(css: str) -> Style:
    pairs = (each.replace("!important", "").partition(":") for each in css.split(";"))
    return {
        re.sub("background-(color|image)", "background", name.strip()): value.strip()
        for name, _, value in pairs
    }


def _is_hidden(style: Style) -> bool:
    is_flat = any(re.fullmatch(_ZERO, style.get(name, "")) for name in ("height", "max-height"))
    return (is_flat and style.get("overflow") == "hidden") or any(
        re.fullmatch(pattern, style[name]) for name, pattern in _HIDING.items() if name in style
    )


def _words(text: str | None, style: Style) -> str:
    """An element within may undo what hides these words."""
    color, behind = style.get("color", "black"), style.get("background", "white")
    if (
        not text
        or style.get("visibility") in ("hidden", "collapse")
        or re.fullmatch(f"{_ZERO}|1px", style.get("font-size", ""))
        or color in ("transparent", behind)
        or (_WHITE.fullmatch(color) and _WHITE.fullmatch(behind))
    ):
        return ""
    return text if style.get("white-space", "").startswith("pre") else re.sub(r"\s+", " ", text)


def _control(element: Element) -> str:
    if element.tag == "br":
        return "\n"
    if element.tag == "select":
        chosen = element.xpath(".//option[@selected]") or element.xpath("(.//option)[1]")
        return f" {', '.join(each.text_content() for each in chosen)} "
    kind = element.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return f" {box(element.get('checked') is not None)} "
    return "" if kind in ("hidden", "password") else f" {element.get('value', '')} "


def _is_quotation(element: Element) -> bool:
    """Gmail and Outlook also use a bare `blockquote` to indent the writer's own words."""
    if element.tag != "blockquote":
        # Gmail's holds a forwarded message, or a reply's quotations with the answers between.
        names = element.get("class", "")
        return "gmail_quote" not in names and bool(_QUOTATION.search(names))
    return bool(
        element.get("type", "").lower() == "cite"
        or _QUOTATION.search(element.get("class", ""))
        or "border-left" in element.get("style", "")
    )


def _row(cells: list[str]) -> str:
    """A table that only lays out the page gives its cells as blocks."""
    is_layout = len(cells) == 1 or any(
        "\n| " in f"\n{cell}" or BORDER.search(cell) or cell.count("\n\n") > 2 for cell in cells
    )
    return _BREAK + (_BREAK.join(cells) if is_layout else row(cells)) + _BREAK


def _tidy(text: str) -> str:
    return paragraphs(
        "\n".join(" ".join(line.split()) for line in block.split("\n"))
        for block in re.sub("[\xad\u200b\ufeff]", "", text).split(_BREAK)
    )
