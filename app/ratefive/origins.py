"""One name for each language and country, where Wikidata has several. The menus rely on it."""

_LANGUAGES = {
    "American English": "English",
    "Australian English": "English",
    "British English": "English",
    "Bangla": "Bengali",
    "Brazilian Portuguese": "Portuguese",
    "Modern Greek": "Greek",
    "Putonghua": "Mandarin",
    "Standard Chinese": "Mandarin",
    "Standard Taiwanese Mandarin": "Mandarin",
    "Yue Chinese": "Cantonese",
}
_COUNTRIES = {
    "British Hong Kong": "Hong Kong",
    "Federal Republic of Yugoslavia": "Yugoslavia",
    "Kingdom of the Netherlands": "Netherlands",
    "People's Republic of China": "China",
    "Socialist Federal Republic of Yugoslavia": "Yugoslavia",
    "United States of America": "United States",
}


def languages(labels: tuple[str, ...]) -> tuple[str, ...]:
    names = (label.removesuffix(" language") for label in labels)
    return tuple(dict.fromkeys(_LANGUAGES.get(name, name) for name in names))


def countries(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_COUNTRIES.get(label, label) for label in labels))
