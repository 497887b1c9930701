"""A scenario's steps, as instructions to a person."""

import re
from collections.abc import Sequence

from shoecert.scenarios.steps import betting_words
from shoecert_engine import Rules
from shoecert_engine.money import format_amount

_WHO = r"((?:hand \d of )?seat \d+)"
_PLAYER = f"({betting_words.NAME})"
_VERBS = {"sits": "sit", "leaves": "leave", "bets": "bet", "puts": "put", "lowers": "lower"}
_VERBS |= {"hits": "hit", "stands": "stand", "doubles": "double", "splits": "split"}
_VERBS |= {"surrenders": "surrender", "takes": "take", "declines": "decline", "confirms": "confirm"}
_VERBS |= {"undoes": "undo the last chip", "cancels": "cancel the bet", "repeats": "repeat the last bet"}
# The first that fits is used. A step that none fits is shown as it is written.
_REWORDINGS = (
    (r"(.+) has a balance of (.+)", r"Give \1 a balance of \2"),
    (r"(.+) each have a balance of (.+)", r"Give \1 each a balance of \2"),
    (rf"{_WHO} tries to (.+) and is refused", r"\1 cannot \2"),
    (rf"{_PLAYER} tries to (.+) and is refused", r"\1 cannot \2"),
    (rf"{_PLAYER} is warned", r"\1 is warned that an extra seat must carry a bet, and may leave it"),
    (rf"{_PLAYER} is not warned", r"\1 gets no warning about an extra seat"),
    (r"(\d+ seconds?) remains?", r"Wait until the timer shows \1"),
    (rf"{_WHO} times out", r"On \1, let the time run out"),
    (rf"{_WHO} times out and draws (.+)", r"On \1, let the time run out. The table draws \2"),
    (r"the time runs out", r"Let the timer run out"),
    (rf"{_WHO} keeps hitting and draws (.+)", r"On \1, hit for each of these cards: \2"),
    (r"the round is dealt", r"Have the round dealt"),
    (r"betting opens", r"Wait for betting to open for the next round"),
    (r"the next round begins", r"Finish the round, and start another"),
    (r"nobody bets for (.+)", r"Place no bet for \1, until betting opens again"),
    (rf"{_WHO}, held by (\w+), stakes (\S+) and is dealt (.+)", r"As \2, bet on \1, which gets \4"),
    (rf"{_WHO}, held by (\w+), stakes \S+", r"As \2, bet on \1"),
    (rf"{_WHO} stakes \S+ and is dealt (.+)", r"Bet on \1, which gets \2"),
    (rf"{_WHO} stakes \S+", r"Bet on \1"),
    (rf"{_WHO} is dealt (.+)", r"\1 gets \2"),
    (r"the dealer shows (.+) over a hidden (.+)", r"The dealer shows \1, with \2 hidden"),
)
_TO_WAIT_FOR = {
    "split-pair, in turn": "any two opening cards of different value",
    "insurance-offer, in turn": "any round in which the dealer shows no ace",
    "insurance-offer, before insurance": "any round in which the dealer shows an ace",
    "insurance-offer, under an ace": "any round in which the dealer shows an ace",
    "even-money, before insurance": "any hand but a blackjack, when the dealer shows an ace",
    "surrender, in turn": "any hand at its first decision",
    "bust": "any hand that busts",
    "stand": "any hand that has stood",
    "double": "any hand that has doubled",
    "blackjack": "any seat that is dealt a blackjack",
    "seat-order": "any round with two seats in play",
    "split-aces": "any split of aces",
    "double-split-aces": "any split of aces",
    "resplit, in turn": "any split hand that makes a pair again",
}


def instruction(text: str, rules: Rules) -> str:
    # The count of minimums stays, so that the step is still true if the table's minimum is not the profile's.
    text = re.sub(
        betting_words.FROM_LIMITS,
        lambda found: f"{found[0]} ({format_amount(betting_words.amount(rules, found[0]))})",
        text,
    )
    text = text.replace("tries to even-money", "tries to take even money").replace("even-money", "even money")
    text = text.replace("the full time", f"the full time ({rules.betting_seconds} seconds)")
    if "the idle limit" in text:
        rounds = rules.idle_rounds - ("one round less" in text)
        text += f" ({rounds} round{'' if rounds == 1 else 's'})"
    for pattern, wording in _REWORDINGS:
        if found := re.fullmatch(pattern, text):
            return _sentence(found.expand(wording))
    if found := re.fullmatch(rf"(?:{_WHO}|{_PLAYER}) ({'|'.join(_VERBS)})\b(.*)", text):
        who = f"On {found[1]}" if found[1] else f"As {found[2]}"
        return _sentence(f"{who}, {_VERBS[found[3]]}{found[4].replace(' and draws', ' and draw')}")
    return _sentence(text)


def whole_round(text: str, any_cards: bool) -> str:
    if any_cards:
        return "Play a round with any cards, and stand on every seat."
    results = re.sub(r"^a round is played(?:,| and)? ?", "", text)
    if not results:
        results = "every seat pushes"
    elif "every seat" not in results:
        results += "; any other seat pushes"
    return f"Play a round and stand on every seat, so that {results}."


def cards_to_arrange(cards: Sequence[str]) -> str:
    return f"Arrange the shoe, from the top: {' '.join(cards)}."


def cards_to_wait_for(kinds: frozenset[str], like_cards: bool) -> str:
    likes = {_TO_WAIT_FOR.get(kind) for kind in kinds}
    like = likes.pop() if like_cards and len(likes) == 1 else None
    return f"Or wait for {like or 'the cards below, at any seat'}."


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
