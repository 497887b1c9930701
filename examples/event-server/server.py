"""Serves the game over WebSocket: a session for each login, events pushed to all, and a clock of its own.

Usage: python server.py [PORT]. It checks no password, so it listens on the loopback address only.
"""

import asyncio
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from game import Event, Game, Rejected, require
from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.exceptions import ConnectionClosed

STUDIO = "#studio"
OF_A_PLAYER = {"take_box", "free_box", "add_chip", "remove_chips", "rebet", "lock_bet", "decide"}
OF_THE_STUDIO = {"tick", "deal", "time_out", "next_game", "cashier"}
PRIVATE = {"Welcome", "Rejected", "Snapshot"}


class Server:
    def __init__(self) -> None:
        self.game = Game({})
        self.sessions: dict[ServerConnection, str] = {}
        self.clock_is_held = False

    async def run_clock(self) -> None:
        while True:
            await asyncio.sleep(1)
            if not self.clock_is_held:
                self.push(self.game.tick("1"))

    async def converse(self, connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            async for message in connection:
                command = json.loads(message)
                ref = command.pop("ref")
                try:
                    events = list(self.obey(connection, command.pop("do"), command))
                except Rejected as code:
                    events = [{"event": "Rejected", "code": str(code)}]
                self.push((event | {"ref": ref} for event in events), connection)
        if user := self.sessions.pop(connection, None):
            self.push([{"event": "UserAway", "user": user}])

    def obey(self, connection: ServerConnection, name: str, fields: dict[str, Any]) -> Iterable[Event]:
        user = self.sessions.get(connection)
        if name == "login":
            require(fields["user"] in (STUDIO, *self.game.wallets), "NO_ACCOUNT")
            self.sessions[connection] = fields["user"]
            return [{"event": "Welcome"}]
        require(user, "NOT_LOGGED_IN")
        if user != STUDIO:
            require(name in OF_A_PLAYER, "UNKNOWN_COMMAND")
            return list(getattr(self.game, name)(user, **fields))
        if name == "set_up_test":
            self.game, self.clock_is_held = Game(**fields), True
            self.sessions = {connection: STUDIO}
            return [{"event": "BetsOpened"}]
        if name == "snapshot":
            return [{"event": "Snapshot"} | self.game.snapshot()]
        require(name in OF_THE_STUDIO, "UNKNOWN_COMMAND")
        return list(getattr(self.game, name)(**fields))

    def push(self, events: Iterable[Event], sender: ServerConnection | None = None) -> None:
        for event in events:
            audience = [sender] if sender and event["event"] in PRIVATE else list(self.sessions)
            broadcast(audience, json.dumps(event, default="{:f}".format))


async def main(port: int) -> None:
    server = Server()
    async with serve(server.converse, "127.0.0.1", port, compression=None) as listening:
        print(f"ws://127.0.0.1:{next(iter(listening.sockets)).getsockname()[1]}", flush=True)
        await server.run_clock()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 8765))
