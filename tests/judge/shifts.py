"""Rounds for tests of what spans them: shoes, dealers and burns."""

from itertools import count, cycle

from tests.support import hand, round_of, seat

_PUSHES = [(rank + one, rank + other) for rank in "TJQK" for one, other in ("SH", "DC")]


def shift(*turns, first=1, step=1, **more):
    """Each turn is a shoe, a dealer, the cards burned before it and its rounds. A round has four cards."""
    numbers, pairs, records = count(first, step), cycle(_PUSHES), []
    for shoe, dealer, burned, rounds in turns:
        for place in range(rounds):
            push = seat(hand(" ".join(next(pairs)), "stand", "10"))
            given = {"shoe": shoe, "dealer_id": dealer, "burned": None if place else burned or None, **more}
            given = {key: value for key, value in given.items() if value is not None}
            records.append(round_of(" ".join(next(pairs)), push, number=next(numbers), **given))
    return records


def codes(result):
    return {reason.code: reason.fields for reason in result.reasons if reason.code.startswith("procedure-")}
