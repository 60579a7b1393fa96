"""Does one plan have a telling action that the other lacks, as teaching is to repairing?"""

from collections.abc import Iterable

from loop.checks.judged.disguise.arrangement import Arrangement
from loop.checks.judged.disguise.comparison import ECHO, Comparison, Evidence


def tells(one: Arrangement, other: Arrangement, _evidence: Evidence) -> bool:
    """A label is cheap, so it counts only if the plan's words bear it out.

    The vocabulary may lack the words of another language. There, any new word will do.
    """
    own = one.telling.keys() - other.telling.keys() - other.hinted
    if Comparison(one, other).overlap < ECHO:
        own -= other.cited_for  # Rewritten without the word, but resting on "Teaches setup".
    return bool(own & one.hinted) or (one.is_foreign and _says_more(one, own, other))


def _says_more(one: Arrangement, actions: Iterable[str], other: Arrangement) -> bool:
    return any(one.telling[action] - other.wording for action in actions)
