"""The language that a film is in, as far as its facts tell."""

from ratefive.films import Facts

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
    countries = set(facts.countries)
    if "English" in facts.languages and countries & ENGLISH_SPEAKING:
        return ("English",)
    others = tuple(each for each in facts.languages if each != "English")
    at_home = tuple(each for each in others if countries & HOME_COUNTRIES.get(each, set()))
    # A rarer language is listed for a reason, most often because the film is in it.
    rare = tuple(each for each in others if each not in HOME_COUNTRIES)
    return at_home or rare or others or facts.languages
