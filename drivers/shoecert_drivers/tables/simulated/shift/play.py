"""Plays a shift, a round at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import Any

from ..money import write_amount
from ..session import PlayedRound, Session, round_numbers
from ..settings import Settings
from ..table import SimulatedTable
from .breaches import BREACHES, Breach
from .events import EventWriter
from .house import Dealers, House, Start
from .ledger import Ledger
from .moves import Move, NotedRound
from .script import Script, script_of, vary

_VOID_REASON = "misdeal"


@dataclass(frozen=True)
class ShiftRound(PlayedRound):
    """A breach of order shows only in `events`: `record` and `cards` are as the rules give them."""

    events: list[dict[str, str]]
    transactions: list[dict[str, str]]
    breach: str | None


def play_shift(
    settings: Mapping[str, object],
    rounds: int,
    seed: int,
    *,
    table: str | None = None,
    breaches: Mapping[int, str] = MappingProxyType({}),
    faults: Iterable[str] = (),
    strategy: str = "sensible",
    void_share: float = 0,
) -> Iterator[ShiftRound]:
    """Play `rounds` rounds; the same arguments give the same shift.

    `breaches` maps a round's number to a name in `BREACHES`. Each happens once, in the first round from
    that one on where it can. Up to `void_share` of the rounds are cancelled after the opening deal.
    """
    for name in breaches.values():
        if name not in BREACHES:
            raise ValueError(f"there is no breach {name!r}: give one of {', '.join(BREACHES)}")
    if settings.get("timeout_decision", "any") == "any":  # Any decision will do, so this table stands.
        settings = {**settings, "timeout_decision": "stand"}
    shift = _Shift(settings, faults, strategy, seed, table, void_share)
    return (
        shift.next_round(number, BREACHES[breaches[number]] if number in breaches else None)
        for number in round_numbers(rounds)
    )


class _Shift(Session):
    def __init__(
        self,
        settings: Mapping[str, object],
        faults: Iterable[str],
        strategy: str,
        seed: int,
        name: str | None,
        void_share: float,
    ) -> None:
        table = SimulatedTable(settings, faults, observer=NotedRound)
        super().__init__(Settings(settings), table, strategy, seed, name, every_side_bet=False)
        # Players and transactions are named after the table, so that tables can share a ledger.
        self._prefix = f"{name}-" if name else ""
        self._void_share = void_share
        self._house = House(settings)
        self._variety = Random(f"shift {seed}")
        self._dealers = Dealers(self._house, self._variety)
        self._events = EventWriter(self._variety, self._house.decision_milliseconds)
        self._ledger = Ledger(self._prefix)
        self._due: list[Breach] = []
        self._breach: Breach | None = None
        self._start = Start(new_shoe=True, new_dealer=True, burn=0)

    def next_round(self, number: int, due: Breach | None) -> ShiftRound:
        if due:
            self._due.append(due)
        played = self.play(str(number))
        cut_card_after = self._dealers.note_round(self._start, len(played.cards))
        record: dict[str, Any] = played.record | {
            "dealer_id": self._dealers.dealer_id,
            "burned": len(played.burned),
        }
        script = script_of(self._noted(), record.get("void"))
        breach = self._breach or self._breach_in(script)
        if breach:
            self._due.remove(breach)
        else:
            vary(script, self._variety)
        moves = [*(Move("burn", card=card) for card in played.burned), *script.moves()]
        if cut_card_after:
            last = [move for move in moves if move.event == "card"][:cut_card_after][-1]
            moves.insert(moves.index(last) + 1, Move("cut-card", is_early=True, after=0))
        for move in moves:
            if move.amount and not move.player:
                move.player = self._player(move.seat)
        events = self._events.rows(moves, record, equal_times=breach is None)
        record["time"] = events[0]["time"]
        transactions = list(self._ledger.rows(self._with_followed_stakes(moves), record))
        return ShiftRound(
            record, played.burned, played.cards, events, transactions, breach.name if breach else None
        )

    def _noted(self) -> NotedRound:
        played = self._table.round
        assert isinstance(played, NotedRound)
        return played

    def _player(self, seat: int | str) -> str:
        return f"{self._prefix}p{seat}"

    def _breach_in(self, script: Script) -> Breach | None:
        for breach in self._due:
            if breach.in_round and breach.in_round(script, self._house, self._variety):
                return breach
        return None

    def _with_followed_stakes(self, moves: list[Move]) -> list[Move]:
        """The event log has only a backer's opening stake, but the wallet pays for doubles and splits too."""
        played = self._noted()
        followed = [
            Move("bet", amount=write_amount(more), player=backer.player or "")
            for seat in played.seats
            for backer in seat.behind
            if (more := played.backed_seat(seat, backer).staked - backer.stake)
        ]
        return sorted([*moves, *followed], key=lambda move: move.event == "payout") if followed else moves

    def _shoe_and_burn(self, ran_out: bool) -> tuple[bool, int]:
        self._breach, self._start = None, self._dealers.sound_start(ran_out)
        for breach in self._due:
            start = breach.at_start(self._dealers, self._start) if breach.at_start else None
            if start and (start.new_shoe or not ran_out):
                self._breach, self._start = breach, start
                break
        return self._start.new_shoe, self._start.burn

    def _bet_on(self, seat: int) -> dict[str, object]:
        return super()._bet_on(seat) | {"player": self._player(seat)}

    def _backer(self, seat: int, place: int) -> dict[str, object]:
        backer = super()._backer(seat, place)
        # The event log has no row for a backer's insurance.
        return backer | {"player": f"{self._prefix}{backer['player']}", "insures": False}

    def _play_out(self, round_id: str, bets: list[dict[str, object]]) -> dict[str, Any]:
        reply = self._table.deal(round_id, self._cards(), bets)
        if "turn" in reply and not self._due and self._variety.random() < self._void_share:
            return self._void(round_id)
        return self._finish(reply)

    def _void(self, round_id: str) -> dict[str, Any]:
        played = self._noted()
        seats = sorted(played.seats, key=lambda seat: seat.number)
        for seat in seats:
            seat.insurance_offered = False
            for wager in (*seat.wagers, *seat.side_bets, *seat.behind):
                wager.returned = wager.stake
        seat_records = [seat.record() for seat in seats]
        return {"round": round_id, "void": _VOID_REASON, "dealer": list(played.dealer), "seats": seat_records}
