import random
from fractions import Fraction

import pytest

from loop.errors import InputError
from loop.lessons import Lessons


def brute_force(sets, query, limit, threshold, text):
    if text:
        query = query & set().union(*sets)
    found = []
    for number, concepts in enumerate(sets, 1):
        shared = len(concepts & query)
        asked = min(len(query), len(concepts)) if text else len(query)
        score = float(Fraction(shared, asked + len(concepts) - shared))
        if shared and score >= threshold:
            found.append((-score, -shared, number))
    return [(number, -score) for score, _, number in sorted(found)[:limit]]


@pytest.mark.parametrize("text", [False, True])
def test_search_equals_brute_force(lessons, text):
    rng, names = random.Random(1), [f"c{i}" for i in range(150)]

    def concepts(most):
        return set(rng.choices(names, [1 / i for i in range(1, 151)], k=rng.randint(1, most)))

    sets = [concepts(rng.choice([3, 8, 8, 150])) for _ in range(300)]
    lessons.load([{"title": i, "text": "", "concepts": each} for i, each in enumerate(sets)])
    for _ in range(80):
        query = concepts(rng.choice([2, 6, 6, 12, 12, 150])) | set(rng.choice([[], ["unknown"]]))
        settings = rng.choice([1, 5, 40]), rng.choice([0, 1e-12, 0.1, 0.3, 1 / 3, 0.6, 1])
        hits = lessons.search(" ".join(query) if text else query, *settings)
        assert [(hit.id, hit.score) for hit in hits] == brute_force(sets, query, *settings, text)


def test_a_hit_shows_the_matching_concepts_as_the_lesson_spells_them(lessons):
    lessons.add("Pool it", "Reuse connections.", ["Connection pool", "PostgreSQL", "latency"])
    (hit,) = lessons.search(["connection_pool", "postgresql", "POSTGRESQL", "backup"])
    assert (hit.title, hit.score) == ("Pool it", 0.5)
    assert hit.matching == ["Connection pool", "PostgreSQL"]
    assert lessons.search([]) == lessons.search("") == lessons.search(["pool"]) == []


def test_a_long_text_finds_a_short_lesson_even_if_all_its_words_are_concepts(lessons):
    others = [f"topic{i}" for i in range(60)]
    lessons.load([{"title": name, "text": "", "concepts": [name, "x", "y"]} for name in others])
    lessons.add("Pool it", "Reuse connections.", ["connection pool", "migration"])
    best = lessons.search(f"Our migrations drain the connection pools. {' '.join(others)}")[0]
    assert (best.title, best.score) == ("Pool it", 1)


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("Porting C++ code", "c++"),
        ("It is in C#.", "c#"),
        ("Plain C here", "c"),
        ("先备份数据库再升级", "数据库"),
        ("小心死锁问题", "锁"),
        ("It failed check:diversity", "check:diversity"),
    ],
)
def test_text_mentions_concepts_with_signs_or_without_spaces(text, concept):
    with Lessons(":memory:") as lessons:
        for each in ("c", "c++", "c#", "数据库", "锁", "check:diversity"):
            lessons.add(each, "", [each])
        assert [hit.title for hit in lessons.search(text)] == [concept]


def test_reranking_orders_by_meaning_before_the_limit_and_keeps_the_score(lessons):
    lessons.add("Pick calm colours", "Charts read better in blue.", ["release"])
    lessons.add("Take a backup first", "Copy the data so that it can be restored.", ["release"])
    query = "We lost customer records in the release"
    assert lessons.search(query, 1)[0].id == 1
    (hit,) = lessons.search(query, 1, rerank=True)
    assert (hit.id, hit.score) == (2, 1)
    assert 0 < hit.similarity < 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((["a"], 0), "limit"), ((["a"], 5, 30), "threshold"), ((None,), "concepts")],
)
def test_a_wrong_argument_is_named(arguments, message):
    with Lessons(":memory:") as lessons, pytest.raises(InputError, match=message):
        lessons.search(*arguments)
