"""The sentences that say why a film was picked, and the choice among them.

A pattern can be used only if there is a true value for each of its blanks. Of those, the one that
says most wins, unless a neighbour in the list has said the same.
"""

import re
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf

# What a blank tells the reader. The others tell nothing, or are in every pattern.
WORTH = {
    "taste": 1.5, "profile": 3, "acclaimed": 1.5, "famous": 1, "classic": 2.9, "wanted": 6,
    "series": 7, "director": 5, "language": 3.5, "lead": 3, "moods": 2.2, "country": 1.5,
    "equal_mood": 1.5, "mood": 1.2, "decade": 1.2, "fans": 1.2, "kind": 1, "audience": 0.8,
}  # fmt: skip
BARE_WORTH = -3  # of a sentence with none of them, which is a last resort
# What the strongest influence is worth. More names the main cause even where it says less.
STRENGTH_WORTH = 3
# What a sentence loses for each title, name or mood that a neighbour has too, and for each blank.
SAME_VALUE_COST, SAME_BLANK_COST = 1.2, 0.6
NEIGHBOURS = 4  # so any five in a row differ


@dataclass(frozen=True)
class Reason:
    """One sentence, split at the title that it names so that a page can set that in italics."""

    before: str
    title: str = ""
    after: str = ""

    def __str__(self) -> str:
        return f"{self.before}{self.title}{self.after}"


@dataclass(frozen=True)
class Evidence:
    """A rated film that a sentence may name, with the true value of each blank that has one."""

    blanks: Mapping[str, str]
    strength: float  # from 0 to 1


class Pattern:
    def __init__(self, text: str) -> None:
        """`{fans!}` must have a value, but doesn't show it."""
        self.blanks = frozenset(re.findall(r"{(\w+)", text))
        self.worth = sum(WORTH.get(name, 0) for name in self.blanks) or BARE_WORTH
        shown = set(re.findall(r"{(\w+)}", text)) - {"wanted"}  # which bears repeating
        self.particulars = shown & {"film", *WORTH}
        self._before, _, self._after = re.sub(r"{\w+!}", "", text).partition("{film}")

    def filled(self, blanks: Mapping[str, str], ending: str) -> Reason:
        before, after = self._before.format_map(blanks), self._after.format_map(blanks)
        title, after = blanks.get("film", ""), after + ending
        stop = "" if title.endswith((".", "!", "?")) and not after else "."  # as in Mamma Mia!
        return Reason(before[:1].upper() + before[1:], title, after + stop)


def _patterns(*texts: str) -> tuple[Pattern, ...]:
    """Those that say most come first."""
    return tuple(sorted(map(Pattern, texts), key=lambda pattern: -pattern.worth))


FOR = _patterns(
    "{series!}From the same series as {film}, which you {loved}",
    "{series!}You {loved} {film}, and this is part of the same series",
    "{wanted}, as you asked, and so is {film}, which you {loved}",
    "You {loved} {film}, and this is {wanted} too",
    "Something {wanted}, for someone who {loved} {film}",
    "For the {wanted} side of {film}, which you {loved}",
    "You wanted something {wanted}, and this shares that with {film}",
    "{director} again, and as {equal_mood} as {film}",
    "{director} also made {film}, which you {loved}",
    "Another {kind} from {director}, who made {film}",
    "You {loved} {film}, and this is by {director} too",
    "{director} and {lead} together, as in {film}",
    "It stars {lead}, like {film}, and is just as {equal_mood}",
    "You {loved} {film}, and here is {lead} again",
    "{lead} in another {kind}, for someone who {loved} {film}",
    "In {language} like {film}, and just as {equal_mood}",
    "Another {language}-language {kind}, since you {loved} {film}",
    "You {loved} {film}, and this is in {language} too",
    "From {country}, like {film}, and {mood} too",
    "Another {decade} {kind}, since you {loved} {film}",
    "From the {decade}, like {film}, and just as {equal_mood}",
    "{moods}, like {film}",
    "You {loved} {film}, and this is {moods} too",
    "Another {mood} {kind}, in the vein of {film}",
    "As {equal_mood} as {film}, which you {loved}",
    "{fans!}One for fans of {film}, and just as {equal_mood}",
    "{fans!}It should appeal to the same people as {film}, which you {loved}",
    "{audience!}Fans of {film} tend to like this {kind} too",
    "{audience!}It shares its fans with {film}, and its {mood} side too",
    "{audience!}People who {loved} {film}, as you did, tend to like this too",
    "Another {kind}, because you {loved} {film}",
    "You {loved} {film}, so here is another {kind}",
    "Because you {loved} {film}",
    "Your {stars} for {film} helped to bring this up",
    "It follows from {film}, which you {loved}",
    "Worth a try, since you {loved} {film}",
    "One for someone who gave {film} {stars}",
)
AGAINST = _patterns(
    "{series!}It is from the same series as {film}, which you gave {stars}",
    "{director} also made {film}, which you gave {stars}",
    "It stars {lead}, like {film}, which you gave {stars}",
    "It is {moods}, like {film}, which you gave {stars}",
    "It is another {kind}, like {film}, which you gave {stars}",
    "Your {stars} for {film} counted against it",
)
# For a film that no rating can be named for.
GUESSES = _patterns(
    "{taste!}A guess from your ratings as a whole, for when you want something {mood}",
    "{taste!}Your ratings as a whole suggest this {kind}, but it is a guess",
    "A guess, but it is {wanted}, as you asked",
    "You wanted something {wanted}, and this {noun} is worth a try",
    "It is {wanted}, though no single rating of yours led to it",
    "{classic!}Many people have rated this {noun}, and they think highly of it",
    "{profile!}A first guess, from people like you",
    "{acclaimed!}A guess, but this {kind} is very well thought of",
    "{famous!}We have little to go on, but this {kind} is widely {seen}",
    "A guess, for when you want something {moods}",
    "This {kind} is a guess, as we can’t tie it to a rating of yours",
    "{rated!}Only a guess, mostly from how other people rate it",
    "Your ratings say little about this one so far",
    "A long shot, as no rating of yours points clearly to it",
    "We can’t yet tie this to {a_noun} that you liked, so take it as a guess",
    "A hunch, until you rate more {nouns} like it",
    "There is little to go on yet, so this one is a gamble",
)
DOUBTS = _patterns("Probably not for you, going by your ratings as a whole")
# Endings for someone with very few ratings.
HEDGES = (
    ", though that is little to go on",
    ", but it is an early guess",
    ", though we hardly know your taste yet",
    ", but take it as a hunch",
    ", though more ratings would make us surer",
)


class Writer:
    """Writes the reasons of one list, in its order."""

    def __init__(self) -> None:
        self._recent: deque[tuple[Pattern, set[str]]] = deque(maxlen=NEIGHBOURS)
        self._count = 0

    def write(
        self, patterns: Sequence[Pattern], evidence: Sequence[Evidence], *, hedged: bool = False
    ) -> Reason:
        pattern, blanks = self._best(patterns, evidence)
        ending = HEDGES[self._count % len(HEDGES)] if hedged else ""
        self._recent.append((pattern, {blanks[name] for name in pattern.particulars}))
        self._count += 1
        return pattern.filled(blanks, ending)

    def _best(
        self, patterns: Sequence[Pattern], evidence: Sequence[Evidence]
    ) -> tuple[Pattern, Mapping[str, str]]:
        used = [pattern for pattern, _ in self._recent]
        said = [value for _, values in self._recent for value in values]
        shown = [name for pattern in used for name in pattern.particulars if name != "film"]
        most, best = -inf, (patterns[-1], evidence[0].blanks)
        for own in evidence:
            blanks, known = own.blanks, set(own.blanks)
            for pattern in patterns:
                worth = pattern.worth + STRENGTH_WORTH * own.strength
                if worth <= most:  # the rest say less still
                    break
                if pattern.blanks <= known and pattern not in used:
                    for name in pattern.particulars:
                        worth -= SAME_VALUE_COST * said.count(blanks[name])
                        worth -= SAME_BLANK_COST * shown.count(name)
                    if worth > most:
                        most, best = worth, (pattern, blanks)
        return best
