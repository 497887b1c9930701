"""One way in which a round was not what the rules ask for."""

from decimal import Decimal
from typing import NamedTuple

from shoecert.core.profile import Profile


class Difference(NamedTuple):
    kind: str
    topic: str | None
    """The engine's name for the rule, which the profile turns into a clause."""
    cause: str
    """A few words that are the same for every difference of this sort."""
    text: str
    """The body of a sentence, with what was expected and what was observed."""
    expected: str | None = None
    observed: str | None = None
    seat: int | None = None
    hand: int | None = None
    overpaid: Decimal | None = None
    """What the player got beyond what was due, where that is known. Negative if underpaid."""
    card_number: int | None = None
    """The physical card in the shoe's stream, from 1, at which it shows."""
    clause: str | None = None
    """The clause to cite, where the topic does not settle it."""
    points_to: str | None = None
    """`reader` or `log`, where they disagree and the evidence shows which is likely wrong."""
    stood_early: bool = False
    """The dealer had to draw, so the record lacks cards that were due."""
    setting: str | None = None
    """The setting that decides what was due, if one does."""
    under_any_rules: bool = False
    """No setting can explain it, so none is searched for."""
    repaid: Decimal | None = None
    """What a resettlement gave the player on top of the first payment. Negative if it took money back."""
    currency: str | None = None
    """Of its amounts."""
    wager: str | None = None
    """A side bet's name, or `bet behind`."""
    wager_number: int | None = None
    """Its place among the seat's side bets, or among its bets behind, from 1."""
    overpaid_in: tuple[tuple[str | None, Decimal], ...] = ()
    """In place of `overpaid`, by currency, where one fault was paid for in several."""
    event_time: str | None = None
    """Of the event in a timeline that came too soon or too late."""
    player: str | None = None
    """Whose account a ledger's difference is in. No finding keeps it."""

    @property
    def overpayments(self) -> tuple[tuple[str | None, Decimal], ...]:
        return self.overpaid_in if self.overpaid is None else ((self.currency, self.overpaid),)

    @property
    def place(self) -> tuple[object, ...]:
        """What it is about, which stays the same when the round is judged under other rules."""
        return self.kind, self.seat, self.hand, self.wager, self.wager_number, self.card_number is None

    def clause_in(self, profile: Profile) -> str | None:
        return self.clause or profile.clause_for(self.topic, self.setting)
