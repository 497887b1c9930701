"""Translates the table protocol to the commands and events of server.py. docs/adapters.md explains it.

Usage: shoecert spec run --profile live --table "exec:python adapter.py ws://127.0.0.1:8765"
"""

import itertools
import json
import sys
from contextlib import ExitStack
from decimal import Decimal
from typing import Any

from websockets.sync.client import connect

Json = dict[str, Any]

CAPABILITIES = ["play", "betting", "disconnect", "transfer"]
PHASES = {"BETS_OPEN": "betting", "BETS_CLOSED": "closed", "IN_PLAY": "playing", "GAME_OVER": "settled"}
PLAY_STOPS = ("DecisionWanted", "GameResult", "GameSkipped")
REFS = itertools.count(1)


class Refusal(Exception):
    """The server said no."""


class Session:
    """One login on a connection of its own."""

    def __init__(self, url: str, user: str) -> None:
        with ExitStack() as stack:
            # An idle session is pushed events too, and must not stop reading when they pile up.
            self.socket = stack.enter_context(connect(url, max_queue=None, proxy=None))
            self.command("login", "Welcome", user=user)
            self.close = stack.pop_all().close

    def command(self, name: str, *endings: str, **fields: object) -> Json:
        """Send a command, and give the event that ends it."""
        ref = next(REFS)
        self.socket.send(json.dumps({"do": name, "ref": ref, **fields}))
        event = self.wait_for("Rejected", *endings, ref=ref)
        if event["event"] == "Rejected":
            raise Refusal(event["code"])
        return event

    def wait_for(self, *names: str, **fields: object) -> Json:
        """Pass over all other events. There is no time limit here, since shoecert has --timeout."""
        while True:
            event: Json = json.loads(self.socket.recv())
            if event["event"] in names and fields.items() <= event.items():
                return event


class Adapter:
    def __init__(self, url: str) -> None:
        self.url = url
        self.studio = Session(url, "#studio")
        self.players: dict[str, Session] = {}
        self.away: set[str] = set()

    def handle(self, request: Json) -> Json:
        """The fields of the reply, apart from `ok`."""
        studio = self.studio.command
        match request:
            case {"op": "hello"}:
                return {
                    "name": "event-server",
                    "version": "1",
                    "capabilities": CAPABILITIES,
                    "emulator": True,
                }
            case {"op": "deal", "bets": bets}:
                self.place(bets)
                return self.handle(request | {"op": "start"})
            case {"op": "start", "round": round_id, "cards": cards}:
                return progress(studio("deal", *PLAY_STOPS, game_id=round_id, shoe=cards))
            case {"op": "act", "seat": seat, "action": action}:
                return progress(self.act(seat, action))
            case {"op": "look"}:
                return {"table": view(studio("snapshot", "Snapshot"))}
            case {"op": "reset", "balances": balances}:
                self.reset(balances)
            case {"op": "wait", "seconds": seconds}:
                studio("tick", "Ticked", seconds=str(seconds))
            case {"op": "open"}:
                studio("next_game", "BetsOpened")
            case {"op": "transfer", "player": player, "amount": amount}:
                studio("cashier", "WalletChanged", account=player, amount=amount)
            case {"op": "disconnect", "player": player}:
                self.session(player).close()
                # Until the server has noticed, the next request would race with the close.
                self.studio.wait_for("UserAway", user=player)
                del self.players[player]
                self.away.add(player)
            case {"op": "reconnect", "player": player}:
                self.session(player)
            case _:
                self.bet(request)
        return {}

    def bet(self, request: Json) -> None:
        command = self.session(request["player"]).command
        match request["op"]:
            case "sit":
                command("take_box", "BoxTaken", box=request["seat"])
            case "leave":
                command("free_box", "BoxFreed", box=request["seat"])
            case "chip":
                command("add_chip", "BetChanged", box=request["seat"], value=request["amount"])
            case "undo" | "cancel":
                command("remove_chips", "BetChanged", only_last=request["op"] == "undo")
            case "repeat":
                command("rebet", "BetChanged")
            case "confirm":
                command("lock_bet", "BetLocked")
            case other:
                raise Refusal(f"the game has no command for {other}")

    def session(self, player: str) -> Session:
        if player not in self.players:
            self.players[player] = Session(self.url, player)
            self.away.discard(player)
        return self.players[player]

    def reset(self, balances: dict[str, str], limits: bool = True) -> None:
        self.studio.command("set_up_test", "BetsOpened", wallets=balances, limits=limits)
        self.log_out()

    def log_out(self) -> None:
        for session in self.players.values():
            session.close()
        self.players, self.away = {}, set()

    def place(self, bets: list[Json]) -> None:
        """`deal` has no players, so each seat gets one, with enough for any double, split and insurance."""
        self.reset({f"seat-{bet['seat']}": f"{Decimal(bet['stake']) * 10:f}" for bet in bets}, limits=False)
        for bet in bets:
            fields = {"player": f"seat-{bet['seat']}", "seat": bet["seat"], "amount": bet["stake"]}
            for op in ("sit", "chip", "confirm"):
                self.bet(fields | {"op": op})

    def act(self, seat: int, action: str) -> Json:
        """It is sent even when it is plainly out of turn: refusing is the server's job."""
        boxes = self.studio.command("snapshot", "Snapshot")["boxes"]
        player = next((box["user"] for box in boxes if box["box"] == seat), None)
        if player is None or player in self.away:
            return self.studio.command("time_out", *PLAY_STOPS, box=seat, move=action)
        return self.session(player).command("decide", *PLAY_STOPS, move=action)


def progress(event: Json) -> Json:
    if event["event"] == "DecisionWanted":
        return {"turn": {"seat": event["box"], "hand": event["handIndex"] + 1, "offered": event["moves"]}}
    if event["event"] == "GameSkipped":
        return {}
    # The id is the server's own, so a result that it files under another round is found out.
    seats = [seat_record(box) for box in event["boxes"]]
    return {"round": {"round": event["gameId"], "dealer": event["dealer"], "seats": seats}}


def seat_record(box: Json) -> Json:
    hands = [{"cards": hand["cards"], "actions": hand["moves"], **wager(hand)} for hand in box["hands"]]
    return {"seat": box["box"], "stake": box["bet"], "hands": hands, "insurance": wager(box["insurance"])}


def wager(settled: Json) -> Json:
    return {"stake": settled["wager"], "returned": settled["payout"]}


def view(snapshot: Json) -> Json:
    is_open = snapshot["state"] == "BETS_OPEN"
    return {
        "phase": PHASES[snapshot["state"]],
        "seconds_left": snapshot["countdown"] if is_open else None,
        "balances": snapshot["wallets"],
        "seats": [
            {
                "seat": box["box"],
                "player": box["user"],
                "bet": box["bet"],
                "confirmed": is_open and box["locked"],
            }
            for box in snapshot["boxes"]
        ],
    }


def main(url: str) -> None:
    adapter = Adapter(url)
    for line in sys.stdin.buffer:
        # Any other error ends the adapter, and the run is INCONCLUSIVE. As a refusal it would blame the game.
        try:
            reply = {"ok": True} | adapter.handle(json.loads(line))
        except Refusal as refusal:
            reply = {"ok": False, "reason": str(refusal)}
        print(json.dumps(reply), flush=True)
    adapter.log_out()
    adapter.studio.close()


if __name__ == "__main__":
    main(sys.argv[1])
