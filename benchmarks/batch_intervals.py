"""How often the intervals of `compare` hold the true difference, on simulated requests.

python benchmarks/batch_intervals.py [TRIALS]
"""

import math
import random
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from loop.batch.comparing import FIGURES, interval

SIZES = 5, 10, 30, 100, 300


def rates(a, b):
    return lambda dice: (dice.random() < b) - (dice.random() < a), b - a, 1


def tokens(dice, scale=1):
    return scale * dice.lognormvariate(8, 1)


CASES = {
    "a rate, 60% to 60%": rates(0.6, 0.6),
    "a rate, 60% to 85%": rates(0.6, 0.85),
    "a rate, 100% to 97%": rates(1, 0.97),
    "skewed tokens, a fifth less": (
        lambda dice: tokens(dice, 0.8) - tokens(dice),
        -0.2 * math.exp(8.5),
        0,
    ),
    "a distance, 0.1 more": (lambda dice: dice.gauss(0.1, 0.2), 0.1, 0),
}
"""How to draw one request's difference, the true mean of those, and the figure's step."""


def coverage(case, size, trials, dice):
    draw, truth, step = case
    found = (interval([draw(dice) for _ in range(size)], step) for _ in range(trials))
    return sum(low <= truth <= high for low, high in found) / trials


def a_run(dice, ease):
    """The figures of a run whose every attempt passes with that chance."""
    passes = [dice.random() < ease for _ in range(3)]
    attempts = passes.index(True) + 1 if any(passes) else 3
    spent = sum(tokens(dice) for _ in range(attempts))
    return {
        "pass_rate": any(passes),
        "first_try_rate": passes[0],
        "attempts": attempts,
        "closest": dice.uniform(0.4, 1),
        "gap": max(0, dice.gauss(0, 0.05)),
        "findings": sum(dice.randint(1, 6) for each in passes[:attempts] if not each),
        "tokens": spent,
        "cost": spent * dice.uniform(2e-6, 8e-6),
    }


def verdicts(size, dice, gain=0):
    """The figures whose interval leaves out 0, where the second version is easier by `gain`."""
    eases = [dice.uniform(0.4, 0.7) for _ in range(size)]
    pairs = [(a_run(dice, ease), a_run(dice, ease + gain)) for ease in eases]
    for name, kind in FIGURES.items():
        low, high = interval([b[name] - a[name] for a, b in pairs], kind.step)
        if low > 0 or high < 0:
            yield name


def false_alarms(size, trials, dice):
    return sum(any(verdicts(size, dice)) for _ in range(trials)) / trials


def gains_seen(size, trials, dice):
    return sum("first_try_rate" in verdicts(size, dice, 0.25) for _ in range(trials)) / trials


def main(trials):
    dice = random.Random(0)

    def row(label, measure, *args):
        shares = (measure(*args, size, trials, dice) for size in SIZES)
        print(f"{label:52}", *(f"{share:6.1%}" for share in shares), flush=True)

    print(f"{'requests':52}", *(f"{size:6}" for size in SIZES))
    for name, case in CASES.items():
        row(f"holds the truth: {name}", coverage, case)
    row("equal versions: any of the eight gets a verdict", false_alarms)
    row("first tries go from 55% to 80%: it gets a verdict", gains_seen)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
