"""The runs that the Python interface offers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from .core.profile import Profile
from .core.result import Result
from .core.window import Window
from .evidence.details import Details
from .evidence.shoe_input import ShoeSource
from .judge.verdict import RoundVerdict
from .review.sealing import run_and_seal
from .runs.audit import Recorded, run_audit


def audit(
    logs: Sequence[Path | str],
    profile: Profile,
    *,
    shoe: ShoeSource | None = None,
    window: Window | None = None,
    out: Path | None = None,
    on_round: Callable[[RoundVerdict], object] | None = None,
    log_format: str | None = None,
    mapping: Path | str | None = None,
    any_ten: bool = False,
    jobs: int = 1,
    details: Details | None = None,
    ledger: Path | str | None = None,
    ledger_mapping: Path | str | None = None,
) -> Result:
    """Judge the logs, in the order given, and write the evidence to `out` if it is named."""
    recorded = Recorded(logs, shoe, window or Window(), log_format, mapping, any_ten, ledger, ledger_mapping)
    return run_and_seal(lambda folder: run_audit(folder, profile, recorded, on_round, jobs), out, details)
