"""A table at a glance, for the floor's page, the API and the events."""

from dataclasses import dataclass
from typing import Any

from shoecert.floor.index import Found
from shoecert.floor.service import Floor
from shoecert.floor.status import Status
from shoecert.floor.table import TableRunner
from shoecert_drivers.text import printable

from .drawing import moment


@dataclass(frozen=True)
class Tile:
    status: Status
    open_findings: int
    last_finding: Found | None
    place: int
    """In the floor file."""

    @classmethod
    def of(cls, floor: Floor, runner: TableRunner) -> "Tile":
        names = [*floor.runners]
        place = names.index(runner.table.name) if runner.table.name in names else len(names)
        return cls(runner.state.status, *floor.index.trouble(runner.table.name), place)

    @property
    def needs_attention(self) -> bool:
        return bool(self.open_findings) or self.status.links_in_trouble

    @property
    def rank(self) -> int:
        """The lowest is the most troubled."""
        status = self.status
        fails, unproven = (
            status.verdict == "FAIL",
            status.verdict == "INCONCLUSIVE" and status.rounds.total > 0,
        )
        troubles = (
            fails and self.open_findings > 0,
            status.links_in_trouble,
            self.open_findings > 0,
            fails,
            unproven,
        )
        return next((rank for rank, has in enumerate(troubles) if has), len(troubles))

    def as_json(self) -> dict[str, Any]:
        status, at = self.status, self.status.last_round_at
        return vars(status) | {
            "rounds": status.rounds.model_dump(),
            "last_round_at": at and moment(at).isoformat(timespec="seconds"),
            "open_findings": self.open_findings,
            "last_finding": self.last_finding and finding_json(self.last_finding),
        }


def finding_json(found: Found) -> dict[str, Any]:
    """As in a result, but `table` is the floor file's name."""
    fields = {key: printable(value) if isinstance(value, str) else value for key, value in found.finding}
    time = moment(found.time).isoformat(timespec="seconds")
    return fields | {
        "id": found.id,
        "table": found.table,
        "run": found.run,
        "time": time,
        "state": found.state,
        "held": found.held,
    }


def tiles_of(floor: Floor) -> list[Tile]:
    """In the floor file's order."""
    return [Tile.of(floor, runner) for runner in floor.runners.values()]
