import pytest

from loop.records.languages import _STEMMED, language_code, stem


@pytest.mark.parametrize(
    ("name", "code"),
    [
        (None, "en"),
        ("de", "de"),
        ("German", "de"),
        ("Deutsch", "de"),
        ("pt-BR", "pt"),
        ("Brazilian Portuguese", "pt"),
        ("zh_Hant_TW", "zh"),
        ("Chinese (Simplified)", "zh"),
        ("Other", "other"),
    ],
)
def test_a_language_is_known_by_name_or_code(name, code):
    assert language_code(name) == code


def test_an_unknown_language_gets_advice():
    with pytest.raises(ValueError, match="Did you mean 'German'"):
        language_code("Germn")


def test_stems():
    assert stem("reparaturen", "de") == stem("reparatur", "de")
    assert stem("المكتبة", "ar") == stem("مكتبة", "ar")
    assert stem("repairs", "sw") == "repairs"
    assert all(stem("x", code) == "x" for code in _STEMMED)
