"""A seven-box live table, standing in for a vendor's game. It knows nothing of the table protocol.

Each command checks first, then changes the table and yields events. The cards are played by shoecert's engine,
to keep the example short.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from shoecert_engine import Bet, Round, Rules

RULES = Rules()
Event = dict[str, Any]
Events = Iterator[Event]


class Rejected(ValueError):
    pass


def require(condition: object, code: str) -> None:
    if not condition:
        raise Rejected(code)


@dataclass
class Box:
    user: str
    chips: list[Decimal] = field(default_factory=list)
    locked: bool = False

    @property
    def bet(self) -> Decimal:
        return sum(self.chips, Decimal(0))


class Game:
    def __init__(self, wallets: dict[str, str], limits: bool = True) -> None:
        self.minimum = RULES.min_bet if limits else Decimal("0.01")
        self.wallets = {user: Decimal(amount) for user, amount in wallets.items()}
        self.boxes: dict[int, Box] = {}
        self.last_bets: dict[str, Decimal] = {}
        self.state, self.countdown = "BETS_OPEN", Decimal(RULES.betting_seconds)

    # A player's commands.

    def take_box(self, user: str, box: int) -> Events:
        require(self.state == "BETS_OPEN", "BETS_NOT_OPEN")
        require(1 <= box <= RULES.seats and box not in self.boxes, "BOX_NOT_FREE")
        require(all(each.user != user for each in self.boxes.values()), "ALREADY_SEATED")
        self.boxes[box] = Box(user)
        yield {"event": "BoxTaken", "box": box, "user": user}

    def free_box(self, user: str, box: int) -> Events:
        self._open_box(user, box)
        del self.boxes[box]
        yield {"event": "BoxFreed", "box": box}

    def add_chip(self, user: str, value: str | Decimal, box: int | None = None) -> Events:
        own, chip = self._open_box(user, box), Decimal(value)
        require(chip > 0 and chip == round(chip, 2), "BAD_CHIP")
        require(own.bet + chip <= self.wallets[user], "NO_FUNDS")
        own.chips.append(chip)
        yield {"event": "BetChanged", "user": user, "bet": own.bet}

    def remove_chips(self, user: str, only_last: bool) -> Events:
        own = self._open_box(user)
        require(own.chips, "NO_BET")
        own.chips = own.chips[:-1] if only_last else []
        yield {"event": "BetChanged", "user": user, "bet": own.bet}

    def rebet(self, user: str) -> Events:
        require(user in self.last_bets and not self._open_box(user).chips, "NOTHING_TO_REBET")
        yield from self.add_chip(user, self.last_bets[user])

    def lock_bet(self, user: str) -> Events:
        own = self._open_box(user)
        require(own.bet >= self.minimum, "UNDER_MINIMUM")
        own.locked = True
        yield {"event": "BetLocked", "user": user}

    def decide(self, user: str, move: str) -> Events:
        turn = self.round.turn if self.state == "IN_PLAY" else None
        if turn is None or self.boxes[turn.seat].user != user:
            raise Rejected("NOT_YOUR_TURN")
        require(move in turn.offered, "MOVE_NOT_ALLOWED")
        cost = self.round.cost(move, turn.seat)
        require(cost <= self.wallets[user], "NO_FUNDS")
        self.round.act(move)
        self.wallets[user] -= cost
        yield from self._play_on()

    # The studio's commands.

    def tick(self, seconds: str) -> Events:
        if self.state == "BETS_OPEN":
            self.countdown -= Decimal(seconds)
            if self.countdown <= 0:
                yield from self._close_bets()
        yield {"event": "Ticked"}

    def deal(self, game_id: str, shoe: list[str]) -> Events:
        require(self.state in ("BETS_OPEN", "BETS_CLOSED"), "ALREADY_DEALT")
        bets = [Bet(number, box.bet, box.user) for number, box in self.boxes.items() if box.locked]
        if bets:
            self.game_id, self.round = game_id, Round(RULES, bets, shoe)
        yield from self._close_bets()
        for box in self.boxes.values():
            self.wallets[box.user] -= box.bet
            self.last_bets |= {box.user: box.bet} if box.bet else {}
        self.state = "IN_PLAY" if bets else "GAME_OVER"
        yield from self._play_on() if bets else [{"event": "GameSkipped"}]

    def time_out(self, box: int, move: str) -> Events:
        require(box in self.boxes and move in ("stand", "decline"), "MOVE_NOT_ALLOWED")
        yield from self.decide(self.boxes[box].user, move)

    def next_game(self) -> Events:
        require(self.state == "GAME_OVER", "GAME_NOT_OVER")
        self.state, self.countdown = "BETS_OPEN", Decimal(RULES.betting_seconds)
        yield {"event": "BetsOpened"}

    def cashier(self, account: str, amount: str) -> Events:
        require(account in self.wallets, "NO_ACCOUNT")
        # Chips leave the wallet at the deal, and are reserved until then.
        reserved = sum(
            box.bet for box in self.boxes.values() if box.user == account and self.state != "IN_PLAY"
        )
        require(self.wallets[account] + Decimal(amount) >= reserved, "NO_FUNDS")
        self.wallets[account] += Decimal(amount)
        yield {"event": "WalletChanged", "user": account}

    def snapshot(self) -> Event:
        boxes = [{"box": n, "user": b.user, "bet": b.bet, "locked": b.locked} for n, b in self.boxes.items()]
        return {"state": self.state, "countdown": self.countdown, "wallets": self.wallets, "boxes": boxes}

    def _open_box(self, user: str, number: int | None = None) -> Box:
        require(self.state == "BETS_OPEN", "BETS_NOT_OPEN")
        own = [box for n, box in self.boxes.items() if box.user == user and number in (None, n)]
        require(own, "NOT_YOUR_BOX")
        require(not own[0].locked, "BET_LOCKED")
        return own[0]

    def _close_bets(self) -> Events:
        if self.state == "BETS_OPEN":
            self.state = "BETS_CLOSED"
            self.boxes = {n: box if box.locked else Box(box.user) for n, box in self.boxes.items()}
            yield {"event": "BetsClosed"}

    def _play_on(self) -> Events:
        deal, turn = self.round.deal, self.round.turn
        hands = {seat.number: [hand.cards for hand in seat.hands] for seat in deal.seats}
        yield {"event": "CardsShown", "boxes": hands, "dealer": deal.dealer.cards[: 1 if turn else None]}
        if turn:
            yield {
                "event": "DecisionWanted",
                "box": turn.seat,
                "handIndex": turn.hand - 1,
                "moves": turn.offered,
            }
            return
        results = []
        for seat in deal.seats:
            self.wallets[self.boxes[seat.number].user] += seat.returned
            played = [
                {"cards": h.cards, "moves": h.actions, "wager": h.stake, "payout": h.returned}
                for h in seat.hands
            ]
            cover = {"wager": seat.insured or 0, "payout": seat.insurance_returned}
            results.append({"box": seat.number, "bet": seat.stake, "hands": played, "insurance": cover})
        self.state, self.boxes = "GAME_OVER", {n: Box(box.user) for n, box in self.boxes.items()}
        yield {"event": "GameResult", "gameId": self.game_id, "dealer": deal.dealer.cards, "boxes": results}
