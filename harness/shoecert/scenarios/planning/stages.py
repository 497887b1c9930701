"""The shoe after each hand that is added to it, most needed first. A budget of time picks one of these."""

from collections.abc import Sequence
from typing import NamedTuple

from shoecert_engine import Rules

from .aims import LINE, MISTAKE, Aim
from .layouts import Layout, Stock
from .packing import Packer
from .side_bets import place_side_bets

LEAST_HANDS = 76
"""With fewer, a shoe misses too many faults that show only on some seat, total or card."""


class Stage(NamedTuple):
    layouts: list[Layout]
    stock: Stock
    is_whole: bool
    """It has all that a plan must have, as far as the pack allows."""


def hands(layouts: Sequence[Layout]) -> int:
    return sum(len(layout.parts) for layout in layouts)


def stages_of(rules: Rules, packer: Packer, wanted: Sequence[Aim], *, shared: bool) -> list[Stage]:
    """Lines of side bets come first, and may take half of a pack that is `shared` with the main game.

    Near misses wait for what the main game must have.
    """
    stages = []

    def keep(*, is_whole: bool) -> None:
        stages.append(Stage([layout.copy() for layout in packer.layouts], packer.stock.copy(), is_whole))

    stock = Stock.full(rules)
    room, rounds = (stock.room // 2, stock.rounds // 2) if shared else (0, 0)
    stock.hold_back(room, rounds)
    placed = place_side_bets(rules, [], stock, [aim for aim in wanted if aim.priority == LINE])
    placed.stock.hold_back(-room, -rounds)
    for count in range(1, len(placed.layouts) + 1):
        stages.append(Stage([each.copy() for each in placed.layouts[:count]], placed.stock.copy(), False))
    packer.adopt(placed.layouts, placed.stock)
    packer.choose_dealers()
    for _ in packer.pack(essentials_only=True):
        keep(is_whole=False)
    packer.adopt(packer.layouts, packer.stock)
    packer.exchange(sparingly=True)
    for _ in packer.pack(essentials_only=True):
        keep(is_whole=False)
    due = [*placed.unmet, *(aim for aim in wanted if aim.priority == MISTAKE)]
    placed = place_side_bets(rules, packer.layouts, packer.stock, due)
    packer.adopt(placed.layouts, placed.stock)
    keep(is_whole=True)
    for _ in packer.pack():
        if hands(packer.layouts) >= LEAST_HANDS:
            break
        keep(is_whole=True)
    packer.exchange()
    keep(is_whole=True)
    for _ in packer.pack():
        keep(is_whole=True)
    return stages


def with_side_bets(rules: Rules, stage: Stage, wanted: Sequence[Aim]) -> tuple[list[Layout], list[Aim]]:
    """Copies of its rounds, with what more bets they can carry, and the aims that found no place."""
    names = {trial.name for layout in stage.layouts for trial, _ in layout.trials}
    met = {aim.shared or aim for aim in wanted if aim.name in names}
    unmet = [aim for aim in wanted if (aim.shared or aim) not in met]
    # A shoe that is cut short has no time for the cards that these would add.
    placed = place_side_bets(rules, stage.layouts, stage.stock, unmet if stage.is_whole else [])
    return placed.layouts, placed.unmet if stage.is_whole else unmet
