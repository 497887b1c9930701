"""Side-bet faults. None knows a bet by name, and each applies only where the definitions let it show."""

# Importing a module registers its faults.
from . import (  # noqa: F401
    blackjacks,
    bookkeeping,
    lines,
    main_hand,
    odds,
    playing_out,
    ranks,
    suits,
    totals,
    wrong_cards,
)
