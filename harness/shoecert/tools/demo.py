"""An audit on an emulated bench: a simulated table, and an emulated shoe on a serial link."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shoecert.api import audit
from shoecert.core.profile import Profile
from shoecert.core.result import Result
from shoecert.evidence.shoe_input import ShoeSource
from shoecert_drivers.shoes.emulator import EmulatedShoe
from shoecert_drivers.shoes.protocols import load_protocol
from shoecert_drivers.tables.simulated import play_session

ROUNDS = 120
FAULT = "blackjack-pays-6-to-5"
_SEED = 7
_PROTOCOL = "beetek"


def run_bench(profile: Profile, faults: Sequence[str], scratch: Path, out: Path | None = None) -> Result:
    """Deal a session, send its cards down the link as a shoe would, and audit the log against them."""
    session = list(play_session(profile.values, ROUNDS, _SEED, faults))
    log = scratch / ("faulty-table.jsonl" if faults else "sound-table.jsonl")
    log.write_text("".join(json.dumps(played.record) + "\n" for played in session), encoding="utf-8")
    with ThreadPoolExecutor(1) as dealer, EmulatedShoe(load_protocol(_PROTOCOL)) as shoe:

        def deal() -> None:
            for played in session:
                for card in played.burned:
                    shoe.draw(card, burn=True)
                for card in played.cards:
                    shoe.draw(card)

        source = ShoeSource(
            shoe.source,
            _PROTOCOL,
            count=sum(len(played.burned) + len(played.cards) for played in session),
            idle=5,
            declared="emulator",
            on_open=lambda: dealer.submit(deal),
        )
        return audit([log], profile, shoe=source, out=out)
