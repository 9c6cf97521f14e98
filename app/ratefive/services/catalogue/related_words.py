"""Words that one person may use for what another, who described the film, put differently."""

from ratefive_models.content.search_words import terms

# Each word stands in for the others between the same commas or line ends.
_GROUPS = """
    boy child son, girl child daughter, baby infant newborn pregnant, old elderly ageing aging
    wife husband spouse marriage, girlfriend boyfriend lover fiancee, friend buddy pal
    brother sister sibling, wedding marry bride groom, cheat affair adultery unfaithful
    school student pupil classmate, college university campus, teacher professor tutor
    doctor surgeon physician, psychiatrist psychologist therapist shrink, lawyer attorney
    police detective sheriff, spy agent espionage, soldier army marine troops
    writer author novelist, reporter journalist, singer musician band, cook chef
    scientist inventor physicist, rich wealthy millionaire billionaire, poor penniless poverty
    king queen prince princess royal, gangster mob mafia, hitman assassin
    kill murder, rob steal thief heist burglar, kidnap abduct hostage, revenge avenge vengeance
    jail prison inmate convict, trial court courtroom, escape flee breakout, chase hunt pursue
    pretend pose disguise impostor impersonate, disappear vanish missing, rescue save
    look search seek, switch swap, turn become transform, shrink tiny miniature
    dead die death, dead ghost afterlife, ghost haunted spirit, zombie undead, devil demon satan
    monster creature beast, alien extraterrestrial, robot android cyborg, wizard witch sorcerer
    forget amnesia memory remember dementia, repeat relive loop, dream nightmare, sleep insomnia
    mad crazy insane madness mental asylum, sick ill illness disease cancer, drunk alcoholic
    virus plague epidemic pandemic outbreak, drug pill heroin cocaine, smart genius brilliant
    ship boat liner yacht, plane airplane aeroplane airliner aircraft flight, car driver
    spaceship spacecraft starship, sea ocean, forest woods jungle, hotel motel inn
    house home mansion, apartment flat, building skyscraper tower, shop store, trip journey
    storm hurricane tornado, meteor asteroid comet, bomb explosion, crash accident wreck
    dog puppy, cat kitten, ape gorilla chimpanzee monkey, insect bug, soccer football
    day morning, ww2 wwii nazi, computer hacker, phone telephone, picture photograph painting
"""


def _by_term() -> dict[str, set[str]]:
    related: dict[str, set[str]] = {}
    for group in map(terms, _GROUPS.replace("\n", ",").split(",")):
        for term in group:
            related.setdefault(term, set()).update(group)
    return related


RELATED_TERMS = _by_term()
