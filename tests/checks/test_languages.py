"""One repair plan, its light rewording and a teaching alternative, in several languages."""

import pytest

from loop import InputError, evaluate_batch
from tests.samples import changed, plan, relabelled

# The three stages; the same three reworded; a middle stage that teaches.
TEXTS = {
    "English": (
        "The residents bring broken lamps to the library on Saturday.",
        "The electrician repairs the devices at the workbench.",
        "The librarian tests the repaired plugs and labels them.",
        "Each resident brings a broken lamp into the library on Saturdays.",
        "At a workbench the electrician is repairing every device.",
        "Librarians test each repaired plug and then label it.",
        "The electrician shows residents how to repair the devices at the workbench.",
    ),
    "de": (
        "Die Bewohner bringen kaputte Lampen am Samstag in die Bücherei.",
        "Der Elektriker repariert die Geräte an der Werkbank.",
        "Die Bibliothekarin prüft die reparierten Stecker und beschriftet sie.",
        "Jeder Bewohner bringt samstags eine kaputte Lampe zur Bücherei.",
        "An einer Werkbank wird jedes Gerät vom Elektriker repariert.",
        "Jeder reparierte Stecker wird von der Bibliothekarin geprüft und beschriftet.",
        "Der Elektriker zeigt den Bewohnern, wie man die Geräte an der Werkbank repariert.",
    ),
    "Arabic": (
        "يحضر السكان المصابيح المعطلة إلى المكتبة يوم السبت.",
        "يصلح الكهربائي الأجهزة على طاولة العمل.",
        "تفحص أمينة المكتبة القوابس وتضع عليها ملصقات.",
        "كل سبت يُحضِر السكان مصابيح معطلة للمكتبة.",
        "على طاولة عمل يصلح كهربائي أجهزة الحي.",
        "أمينة المكتبة تفحص قوابس الأجهزة ثم تضع الملصقات عليها.",
        "يعلم الكهربائي السكان كيف يصلحون الأجهزة على طاولة العمل.",
    ),
    "pt-BR": (
        "Os moradores levam lâmpadas quebradas à biblioteca no sábado.",
        "O eletricista conserta os aparelhos na bancada.",
        "A bibliotecária testa os plugues consertados e os etiqueta.",
        "Cada morador leva uma lâmpada quebrada para a biblioteca aos sábados.",
        "Na bancada, cada aparelho é consertado pelo eletricista.",
        "Cada plugue consertado é testado e etiquetado pela bibliotecária.",
        "O eletricista ensina os moradores a consertar os aparelhos na bancada.",
    ),
    "zh": (
        "居民周六把坏了的台灯送到图书馆。",
        "电工在工作台上修理这些电器。",
        "管理员测试修好的插头并贴上标签。",
        "每逢周六，居民将损坏的台灯带到图书馆。",
        "这些电器由电工在工作台维修。",
        "修好的插头经管理员检测后贴标签。",
        "电工在工作台上带着居民学会修理这些电器。",
    ),
    "Swahili": (
        "Wakazi huleta taa zilizoharibika maktaba siku ya Jumamosi.",
        "Fundi hutengeneza vifaa mezani kwake.",
        "Mkutubi hupima plagi na kuziweka alama.",
        "Kila Jumamosi wakazi huleta maktaba taa zilizoharibika.",
        "Mezani kwake fundi hutengeneza vifaa vyote.",
        "Plagi zote mkutubi hupima na kuziweka alama.",
        "Fundi huwafundisha wakazi kutengeneza vifaa mezani kwake.",
    ),
}


def staged(texts, middle="perform"):
    return plan(
        "Repairs",
        "training" if middle == "teach" else "direct_service",
        ["fixer provider fix", "residents receiver", "library supplier shelf"],
        ["fixer delivers residents", "library supplies fixer"],
        [
            f"collect residents {texts[0]}",
            f"{middle} fixer {texts[1]}",
            f"verify library {texts[2]}",
        ],
    )


def severities(a, b, language):
    people = {"fixer": ["fix"], "residents": [], "library": ["shelf"]}
    request = {
        "goal": "Mend things.",
        "language": language,
        "participants": [{"id": who, "capabilities": cited} for who, cited in people.items()],
    }
    policy = {"frozen": True, "min_candidates": 2, "min_distance": 0}
    return [
        finding.severity for finding in evaluate_batch([a, b], policy, request=request).findings
    ]


@pytest.mark.parametrize("language", TEXTS)
def test_a_lightly_reworded_copy_fails_on_its_words_alone(language):
    original, copy = staged(TEXTS[language][:3]), staged(TEXTS[language][3:6])
    small = [
        changed(each, roles=[*each["roles"][:2], {"participant": "library", "role": "partner"}])
        for each in (original, copy)
    ]
    assert severities(small[0], relabelled(small[1]), language) == ["error"]


@pytest.mark.parametrize("stated", [True, False])
@pytest.mark.parametrize("language", TEXTS)
def test_a_teaching_alternative_never_fails(language, stated):
    first, second, third, *_, teaching = TEXTS[language]
    lesson = staged([first, teaching, third], "teach")
    found = severities(staged([first, second, third]), lesson, language if stated else None)
    assert "error" not in found


@pytest.mark.parametrize("language", TEXTS)
def test_a_teaching_label_on_the_same_sentences_is_a_copy(language):
    texts = TEXTS[language][:3]
    assert severities(staged(texts), staged(texts, "teach"), language) == ["error"]


def test_an_unknown_language_is_refused():
    texts = TEXTS["de"]
    with pytest.raises(InputError, match=r"language: 'Germn' .* Did you mean 'German'"):
        severities(staged(texts), staged(texts), "Germn")
