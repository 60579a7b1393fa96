import pytest
import sqlalchemy as sa

from loop.board import Board
from loop.database.keywords import language_of
from loop.errors import InputError

REWORDED = {
    "de": (
        (
            "Rechnungen der Lieferanten prüfen",
            "Die offenen Rechnungen mit den Bestellungen vergleichen.",
        ),
        ("Rechnung des Lieferanten prüfen", "Eine offene Rechnung mit der Bestellung vergleichen."),
        ("Die Küche der Kantine streichen", "Die Wände mit den Farben aus dem Keller streichen."),
    ),
    "fr": (
        ("Vérifier les factures des fournisseurs", "Comparer les factures avec les commandes."),
        ("Vérifier la facture du fournisseur", "Comparez la facture avec la commande."),
        ("Peindre les murs des cuisines", "Prendre les couleurs avec les pinceaux."),
    ),
    "ru": (
        ("Проверить счета поставщиков", "Сверить открытые счета с заказами."),
        ("Проверь счёт поставщика", "Сверить открытый счёт с заказом."),
        ("Покрасить стены на кухне", "Взять краску с полки."),
    ),
    "ar": (
        ("مراجعة الضمان مع المورد", "مقارنة البيانات مع العقد."),
        ("مراجعة ضمان مورد", "مقارنة بيانات عقد."),
        ("طلاء الجدران في المطبخ", "شراء الدهان مع الفرشاة."),
    ),
}


@pytest.mark.parametrize("language", REWORDED)
def test_a_reworded_task_is_referenced_and_shared_filler_counts_for_nothing(board, language):
    task, reworded, unrelated = REWORDED[language]
    assert language_of(" ".join(task)) == language
    board.submit("Fix the login timeout", "It is too short for the users.")
    board.submit(*task)
    assert board.check(*unrelated) == []
    (checked,) = board.check(*reworded)
    assert (checked.candidate_task_id, checked.suggested_action) == (2, "reference")
    assert board.suggestions(board.submit(*reworded).id)[0].evidence == checked.evidence


def test_a_bare_title_takes_the_language_of_the_board(board):
    board.submit("Rechnungen senden")
    board.submit(*REWORDED["de"][2])
    assert board.check("Rechnung senden")[0].similarity_score == 1


def test_an_old_task_is_found_by_its_stems(board, monkeypatch):
    monkeypatch.setattr("loop.board._overlap._NEWEST_IDS", sa.select(sa.literal(2)))
    board.submit("الضمان والمورد")
    board.submit("Paint the wall")
    assert board.check("ضمان مورد")[0].candidate_task_id == 1


def test_the_english_model_is_not_asked_about_other_languages():
    with Board(":memory:", embed=True) as board:
        board.submit(*REWORDED["ar"][0])
        assert board.check(*REWORDED["ar"][2]) == []


@pytest.mark.parametrize(
    "text", ["Call Müller about the café", "Add todo per user", "Über-ticket: S3", "Port de.po", ""]
)
def test_a_foreign_word_does_not_make_english_another_language(text):
    assert language_of(text) == "en"


@pytest.mark.parametrize(
    ("concept", "text"),
    [
        ("مورد", "نحتاج إلى خطة للتعامل مع المورد"),
        ("ضمان", "الضمان"),
        ("الأمان", "خطة أمان"),
        ("بيانات", "والبيانات"),
        ("مورد", "المُوَرِّد"),
        ("نسخة احتياطية", "نحتاج النسخة الاحتياطية اليوم"),
        ("Rechnung", "Wir müssen die Rechnungen prüfen"),
        ("backup", "Wir müssen die Backups prüfen"),
    ],
)
def test_a_lesson_is_found_whatever_the_affixes(lessons, concept, text):
    lessons.add("Other", "It is of no use to the search.", ["مطبخ"])
    lessons.add("Wanted", "It is the one that was asked for.", [concept])
    assert [hit.matching for hit in lessons.search(text)] == [[concept]]


def test_a_bare_query_takes_a_stated_language_or_that_of_the_lessons(lessons):
    lessons.add("Check", "It is worth it.", ["Rechnung"])
    assert lessons.search("Rechnungen") == []
    assert lessons.search("Rechnungen", language="German")
    with pytest.raises(InputError, match=r"language.*Did you mean 'German'"):
        lessons.search("Rechnungen", language="Germn")
    added = lessons.add("Die Sicherung vor der Migration", "Sie muss erst zurück auf den Server.")
    assert added.concepts == ["sicherung", "migration"]
    assert lessons.search("Rechnungen")
