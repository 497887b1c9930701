"""How far the sessions of a run went, and so what they did not try."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from shoecert.core.reasons import Reason, gap, routine
from shoecert.runs.suite.driving.player import OPTIONAL_REQUESTS
from shoecert.runs.suite.driving.transcript import Exchanges
from shoecert_engine.money import ZERO, format_amount

from .attempts import PHASES

_REQUESTS = (
    "sit",
    "leave",
    "chip",
    "lower",
    "undo",
    "cancel",
    "repeat",
    "confirm",
    "wait",
    "start",
    "open",
    "act",
)
_WHEN = dict(zip(PHASES, ("during betting", "after the close", "in mid-round", "after a round"), strict=True))


class Reach:
    def __init__(self) -> None:
        self.rounds = self.longest = 0
        """Rounds dealt in explored sessions, and the most in one."""
        self._in_session = 0
        self._largest_balance = ZERO
        self._sent: set[tuple[str, str]] = set()
        self._phase = ""

    def add(self, went: Exchanges) -> None:
        """Takes every episode of betting, in order."""
        for request, reply in went.said:
            op = request["op"]
            if op == "look":
                self._phase = reply.table.phase if reply.table else ""
                continue
            self._sent.add((op, self._phase))
            if op == "reset" and reply.ok:
                self._in_session = 0
                self._largest_balance = max(
                    self._largest_balance, *map(Decimal, request["balances"].values()), ZERO
                )
            self._in_session += reply.round is not None
            self.longest = max(self.longest, self._in_session)
        self.rounds += went.in_session and went.deals_a_round

    def not_tried(self, capabilities: Sequence[str], *, has_timer: bool) -> Iterator[Reason]:
        optional = [op for op, needs in OPTIONAL_REQUESTS.items() if needs in capabilities]
        unsent = {
            _WHEN[phase]: ops
            for phase in PHASES
            if has_timer or phase != "closed"
            if (ops := [op for op in (*_REQUESTS, *optional) if (op, phase) not in self._sent])
        }
        if unsent:
            listed = "; ".join(f"{', '.join(ops)} {when}" for when, ops in unsent.items())
            yield gap(
                "requests-unsent",
                "Requests that were never sent: {requests}.",
                "A larger --explore sends them.",
                requests=listed,
            )
        yield routine(
            "session-limits",
            "Sessions of over {count:round}, balances over {balance}, and requests that arrive at the same moment.",
            count=self.longest,
            balance=format_amount(self._largest_balance),
        )
