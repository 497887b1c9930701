"""What an audit through a mapping cannot show."""

from collections.abc import Iterator

from shoecert_engine.money import format_amount

from .model import INSURE, WHOLE_ROUNDS, Mapping


def caveats_of(mapping: Mapping) -> Iterator[str]:
    if mapping.any_ten:
        yield "Which ten-value card was which, in a split or against a shoe: the mapping takes them as one."
    sections = (section.locators["currency"] for section in mapping.sections if "currency" in section)
    for code in dict.fromkeys(filter(None, (mapping.currency, *(locator.value for locator in sections)))):
        yield f"The currency: the mapping gives it as {code}, and the log does not."
    yield from mapping.unchecked
    if dropped := [word for word, meaning in mapping.events.items() if not meaning]:
        yield f"Events that the mapping drops: {', '.join(dropped)}."
    if mapping.own_layout:
        return
    yield "Whatever the log holds in columns or keys that the mapping does not name."
    if mapping.row == "event":
        if "time" not in mapping.event:
            yield "Whether an event came late: the log has no times, so the order of its rows was taken."
        if "skip" in mapping.event:
            yield f"The events that the mapping skips by {mapping.event.locators['skip'].columns[0]!r}."
        return
    if mapping.row == "message":
        yield "What a round's earlier messages showed: the last copy of each counts."
    if "outcome" in mapping.hand:
        yield "Whether the word for a hand's outcome is right: it was read only as a sign that the hand is over."
    if mapping.has_money:
        yield from _stakes(mapping)
    yield from dict.fromkeys(_other_bets(mapping))
    if (marked := mapping.hand.locators.get("outside_rules")) and not marked.yes:
        column = marked.columns[0].rpartition("].")[2]
        yield f"Whether a 1 in {column!r} marks a promotion: it was read as a multiplier of 1."
    locators = mapping.round.locators
    if locators["round"].position:
        yield "Whether a round is repeated: the log has no round ids, so its rows were numbered."
    if mapping.row not in WHOLE_ROUNDS and "rows" not in locators:
        yield "Whether a round has lost a seat's rows: the log gives no count of them, so only a shoe can tell."
    if "skip" in locators:
        yield f"The rows that the mapping skips by {locators['skip'].columns[0]!r}."
    if dropped := [word for word, meaning in mapping.actions.items() if not meaning]:
        yield f"Actions that the mapping drops: {', '.join(dropped)}."
    for section, key, what in (
        (mapping.round, "shoe", "Where the shoe was changed"),
        (mapping.round, "burned", "How many cards the table burned"),
        (mapping.seat, "seat", "Which seat played"),
    ):
        if key in section and (value := section.locators[key].value) is not None:
            yield f"{what}: the mapping gives {key} = {value} for every round."


def _stakes(mapping: Mapping) -> Iterator[str]:
    seat, hand = mapping.seat, mapping.hand
    for section, what in ((seat, "opening stake"), (hand, "stake on each hand")):
        if "stake" in section and (value := section.locators["stake"].value) is not None:
            yield f"The {what}: the mapping gives it as {format_amount(value)}, and the log does not."
    if "balance_after" in seat:
        yield "Whether each balance follows from the player's last: a deposit between rounds would not show."
    if "stake" not in hand and mapping.has_decisions:
        yield "What a double or a split was charged: each hand's final stake was worked out from its actions."
    if "stake" not in seat:
        yield "What a seat's first hand was charged: the opening stake was worked out from that hand's stake."
    if "net" in seat or "net" in hand or "insurance_net" in seat:
        yield "The sums taken and paid, apart from their difference: returns were worked out as stake plus net."
    if "insurance_stake" not in seat:
        shown = any(INSURE in meaning for meaning in mapping.actions.values())
        if shown or "insurance_net" in seat or "insurance_returned" in seat:
            yield "What insurance was charged: it was taken to be half the opening stake."
        else:
            yield "Insurance: the mapping has no place for its stake."


def _other_bets(mapping: Mapping) -> Iterator[str]:
    for what, label, sections in (
        ("side bet", "name", mapping.side_bet),
        ("bet behind", "player", mapping.behind),
    ):
        for section in sections:
            locators = section.locators
            if (stake := locators["stake"].value) is not None:
                yield f"The stake of a {what}: the mapping gives it as {format_amount(stake)}, and the log does not."
            elif not (label in section and locators[label].columns):
                yield f"A {what} whose stake is empty and that returned nothing: it was taken as not placed."
            if "net" in section:
                yield f"The sums taken and paid for a {what}, apart from their difference: the log gives its net."
            elif "returned" not in section:
                yield f"What a {what} returned: the mapping has no place for it."
    if (
        (mapping.side_bet or mapping.behind)
        and mapping.row not in WHOLE_ROUNDS
        and "rows" not in mapping.round
    ):
        yield "Whether a bet on a row of its own is lost or repeated: the log gives no count of rows."
    if any("name" not in section for section in mapping.side_bet):
        yield "Which side bet was placed: the mapping gives no name."
    for section in mapping.behind:
        if mapping.row == "hand":
            yield "Whether a bet behind that stands alike beside each hand of a split is one bet: it was taken as one."
        if "follows" in section and (follows := section.locators["follows"].value) is not None:
            yield f"What each backer follows: the mapping gives it as {' and '.join(follows) or 'neither'}."
        elif "follows" not in section and "follows_double" not in section:
            lost = ", or what a net on such a hand returned" * ("net" in section)
            yield f"Whether a backer followed a double or a split{lost}: the mapping has no place for follows."
        if "insurance_stake" not in section:
            if "insurance_net" in section or "insurance_returned" in section:
                yield "What a backer's insurance was charged: it was taken to be half the stake."
            else:
                yield "A backer's insurance: the mapping has no place for its stake."
