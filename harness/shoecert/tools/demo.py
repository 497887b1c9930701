"""An audit on an emulated bench: a simulated table, and an emulated shoe on a serial link."""

import io
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shoecert.api import audit
from shoecert.core.paytables import SideBetEntry
from shoecert.core.profile import Profile, load_profile
from shoecert.core.result import Result
from shoecert.evidence.shoe_input import ShoeSource
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol

from .studio import deal, ordinary_rounds

ROUNDS = 120
FAULT = "blackjack-pays-6-to-5"
_SEED = 7
_PROTOCOL = "beetek"
_SIDE_BETS = ("Perfect Pairs", "21+3")


def demo_profile() -> Profile:
    return load_profile("live").with_side_bets(SideBetEntry(include=name) for name in _SIDE_BETS)


def run_bench(profile: Profile, faults: Sequence[str], scratch: Path, out: Path | None = None) -> Result:
    """Deal a session, send its cards down the link as a shoe would, and audit the log against them."""
    session = list(ordinary_rounds(profile, ROUNDS, _SEED, faults))
    log = scratch / ("faulty-table.jsonl" if faults else "sound-table.jsonl")
    log.write_text("".join(json.dumps(each.record) + "\n" for each in session), encoding="utf-8")
    with ThreadPoolExecutor(1) as dealer, EmulatedShoe(load_protocol(_PROTOCOL)) as shoe:
        source = ShoeSource(
            shoe.source,
            _PROTOCOL,
            count=sum(len(each.burned_before) + len(each.cards) for each in session),
            idle=5,
            declared="emulator",
            on_open=lambda: dealer.submit(deal, session, shoe, io.StringIO(), lambda: None),
        )
        return audit([log], profile, shoe=source, out=out)
