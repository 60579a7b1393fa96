"""The language of a request, and the stems of its words."""

import re
from functools import lru_cache

import snowballstemmer

from loop.records.text import fold, quoted, suggestion

ENGLISH = "en"

# By code: the English name, which is also the stemmer's, then other names.
# These stemmers are the ones that both of snowballstemmer's cores have.
_STEMMED = {
    "ar": "arabic العربية",
    "ca": "catalan català",
    "cs": "czech čeština",
    "da": "danish dansk",
    "de": "german deutsch",
    "el": "greek ελληνικά",
    "en": "english",
    "eo": "esperanto",
    "es": "spanish español",
    "et": "estonian eesti",
    "eu": "basque euskara",
    "fa": "persian farsi فارسی",
    "fi": "finnish suomi",
    "fr": "french français",
    "ga": "irish gaeilge",
    "hi": "hindi हिन्दी हिंदी",
    "hu": "hungarian magyar",
    "hy": "armenian",
    "id": "indonesian bahasa_indonesia",
    "it": "italian italiano",
    "lt": "lithuanian lietuvių",
    "ne": "nepali",
    "nl": "dutch nederlands flemish",
    "no": "norwegian norsk nb nn",
    "pl": "polish polski",
    "pt": "portuguese português",
    "ro": "romanian română",
    "ru": "russian русский",
    "sr": "serbian srpski српски",
    "st": "sesotho",
    "sv": "swedish svenska",
    "ta": "tamil தமிழ்",
    "tr": "turkish türkçe",
    "yi": "yiddish",
}
_UNSTEMMED = (
    "af afrikaans, am amharic, az azerbaijani, be belarusian, bg bulgarian български, bn bengali "
    "bangla, bo tibetan, bs bosnian, cy welsh, gl galician, gu gujarati, ha hausa, he hebrew "
    "עברית, hr croatian hrvatski, ht haitian, ig igbo, is icelandic, ja japanese 日本語, "
    "jv javanese, ka georgian, kk kazakh, km khmer, kn kannada, ko korean 한국어, "
    "ku kurdish, ky kyrgyz, la latin, "
    "lb luxembourgish, lo lao, lv latvian, mg malagasy, mi maori, mk macedonian, ml malayalam, "
    "mn mongolian, mr marathi, ms malay, mt maltese, my burmese, om oromo, or odia, pa punjabi, "
    "ps pashto, rw kinyarwanda, si sinhala, sk slovak, sl slovenian slovene, so somali, "
    "sq albanian, sw swahili, te telugu, tg tajik, th thai ไทย, tk turkmen, tl tagalog filipino "
    "fil, uk ukrainian українська, ur urdu, uz uzbek, vi vietnamese tiếng_việt, xh xhosa, "
    "yo yoruba, zh chinese mandarin cantonese 中文 简体中文 繁體中文, zu zulu"
)
_NAMES = _STEMMED | {entry[:2]: entry[3:] for entry in _UNSTEMMED.split(", ")}
_CODES = {fold(name): code for code, names in _NAMES.items() for name in (code, *names.split())}

OTHER = "other"
"""Any language that is not listed. Its words are compared as they are written."""


def language_code(name: str | None) -> str:
    """The code for `de`, `German`, `Deutsch`, `pt-BR` or `Swiss German`. None is English.

    Raises ValueError, with advice, for a name that is not known.
    """
    if (key := fold(name or ENGLISH)) == OTHER:
        return OTHER
    first, *rest = re.split(r"[_(),.]+", key)
    for known in (key, first, *(word for word in rest if len(word) > 3)):
        if known in _CODES:
            return _CODES[known]
    names = [each.split()[0].title() for each in _NAMES.values()]
    nearest = suggestion(key, names).partition("Known:")[0]
    raise ValueError(
        f"{quoted(name)} is not a language that PlanLoop knows. {nearest}{' ' * bool(nearest)}"
        f"Give a name or a code, such as German, de or pt-BR, or else '{OTHER}'."
    )


def known_language(name: str) -> str:
    """The name as it is written, once `language_code` has accepted it."""
    language_code(name)
    return name


def language_name(code: str) -> str:
    """What people call the language of this code, in English."""
    return _NAMES[code].split()[0].title() if code in _NAMES else code


@lru_cache(maxsize=50_000)
def stem(word: str, language: str = ENGLISH) -> str:
    """A lower-case word without its affixes, by a `language_code`. With no stemmer, the word."""
    if language not in _STEMMED:
        return word
    # A new stemmer each time, since one holds state and threads would share it.
    stemmer = snowballstemmer.stemmer(_STEMMED[language].split()[0])
    return str(stemmer.stemWord(word))
