"""The words of a text that are worth indexing. Stored indexes depend on this list."""

from loop.records.text import words

_FILLER = frozenset(
    words(
        """a about after all also am an and any are as at be because been before being both but by
        can could did do does each for from had has have he her here his how i if in into is it its
        just ll may me more most must my no nor not of on only or other our out over re s shall she
        should so some such t than that the their them then there these they this those to too us
        ve very was we were what when where which while who why will with would you your"""
    )
)


def keywords(text: str) -> list[str]:
    """The text's words, in lower case, without English filler and without very long ones."""
    return [word for word in words(text) if word not in _FILLER and len(word) <= 64]
