"""One name for each language and country, where Wikidata has several. The menus rely on it."""

from ratefive.domain.films import Facts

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


ENGLISH_SPEAKING = {"United States", "United Kingdom", "Australia", "Ireland", "New Zealand"}
# For the languages that often get a line or two in other countries' films.
HOME_COUNTRIES = {
    "Arabic": {"Algeria", "Egypt", "Lebanon", "Morocco", "Palestine", "Saudi Arabia", "Tunisia"},
    "Cantonese": {"China", "Hong Kong"},
    "Danish": {"Denmark"},
    "Dutch": {"Belgium", "Netherlands"},
    "French": {"Belgium", "Canada", "France", "Senegal", "Switzerland"},
    "German": {"Austria", "East Germany", "Germany", "Switzerland", "West Germany"},
    "Hebrew": {"Israel"},
    "Hindi": {"India"},
    "Italian": {"Italy"},
    "Japanese": {"Japan"},
    "Korean": {"South Korea"},
    "Mandarin": {"China", "Hong Kong", "Singapore", "Taiwan"},
    "Norwegian": {"Norway"},
    "Persian": {"Iran"},
    "Polish": {"Poland"},
    "Portuguese": {"Brazil", "Portugal"},
    "Russian": {"Kazakhstan", "Russia", "Soviet Union", "Ukraine"},
    "Spanish": {"Argentina", "Chile", "Colombia", "Cuba", "Mexico", "Peru", "Spain", "Venezuela"},
    "Swedish": {"Finland", "Sweden"},
}


def main_languages(facts: Facts) -> tuple[str, ...]:
    """Sources list each language with a line in the film, but Inception is no French film."""
    if facts.language:
        return (facts.language,)
    countries = set(facts.countries)
    if "English" in facts.languages and countries & ENGLISH_SPEAKING:
        return ("English",)
    others = tuple(each for each in facts.languages if each != "English")
    at_home = tuple(each for each in others if countries & HOME_COUNTRIES.get(each, set()))
    # A rarer language is listed for a reason, most often because the film is in it.
    rare = tuple(each for each in others if each not in HOME_COUNTRIES)
    return at_home or rare or others or facts.languages


def main_language(facts: Facts) -> str | None:
    """None if the facts leave a choice."""
    possible = main_languages(facts)
    return possible[0] if len(possible) == 1 else None
