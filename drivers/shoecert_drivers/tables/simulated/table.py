"""A table built from its settings, faults and choices."""

from collections.abc import Iterable, Mapping, Sequence

from .bets import read_bet
from .betting import Betting
from .choices import PARTS
from .faults import FAULTS
from .playing import Cards, Reply
from .refusal import Refusal
from .round import Round
from .service import Request, Service
from .settings import Settings
from .variants import combine, parts_named


class SimulatedTable:
    """Speaks the table protocol through `handle`. Drive one table by that, or by `deal` and `act`.

    Those two refuse what the rules forbid, and raise ValueError on malformed input. `observer` is a
    subclass of Round that sees each step before any fault does.
    """

    def __init__(
        self,
        settings: Mapping[str, object],
        faults: Iterable[str] = (),
        choices: Iterable[str] = (),
        *,
        observer: type[Round] | None = None,
    ) -> None:
        parts = parts_named("fault", faults, {name: fault.part for name, fault in FAULTS.items()})
        parts += parts_named("choice", choices, PARTS)
        if observer:
            parts.insert(0, observer)
        service = combine(Service, parts)
        self._service = service(Settings(settings), combine(Round, parts), combine(Betting, parts))

    def handle(self, request: Request) -> Reply:
        """Answer any request. One that is malformed, or needs a card too many, is refused."""
        if not isinstance(request, dict | Mapping):  # A dict is much the quicker to recognise.
            return _refusal("a request is a JSON object")
        return self._service.handle(request)

    def deal(self, round_id: str, cards: Cards, bets: Sequence[Mapping[str, object]]) -> Reply:
        """Start a round, abandoning any unfinished one. Cards are taken only as they are needed."""
        try:
            seats = [read_bet(bet, self._service.settings) for bet in bets]
            return self._service.begin(round_id, cards, seats)
        except Refusal as refusal:
            return _refusal(str(refusal))

    def act(self, seat: int, action: str) -> Reply:
        try:
            self._service.turn_for(seat, action)
        except Refusal as refusal:
            return _refusal(str(refusal))
        return self._service.advance(action)

    @property
    def drawn(self) -> list[str]:
        """The round's cards so far, in the order drawn."""
        return self._service.drawn

    @property
    def round(self) -> Round | None:
        """The round in play, or the last one."""
        return self._service.round

    def in_view(self) -> tuple[list[str], str]:
        """What the player in turn decides on: the hand's cards and the dealer's up card."""
        played, turn = self._service.round, self._service.waiting
        if played is None or turn is None:
            raise ValueError("no round is in play: deal one first")
        return list(turn.hand.cards), played.dealer[0]


def _refusal(reason: str) -> Reply:
    return {"ok": False, "reason": reason}
