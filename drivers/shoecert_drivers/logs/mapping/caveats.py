"""What an audit through a mapping cannot show."""

from collections.abc import Iterator

from shoecert_engine.money import format_amount

from .model import INSURE, Mapping


def caveats_of(mapping: Mapping) -> Iterator[str]:
    if mapping.any_ten:
        yield "Which ten-value card was which, in a split or against a shoe: the mapping takes them as one."
    if mapping.own_layout:
        return
    yield "Whatever the log holds in columns or keys that the mapping does not name."
    yield from _stakes(mapping)
    locators = mapping.round.locators
    if locators["round"].position:
        yield "Whether a round is repeated: the log has no round ids, so its rows were numbered."
    if mapping.row != "round" and "rows" not in locators:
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
    if "stake" not in hand:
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
