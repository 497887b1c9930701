"""A vendor's table and features, small enough to run many times."""

import json
from contextlib import nullcontext

from shoecert import load_profile
from shoecert_drivers.tables.link import TableLost
from shoecert_drivers.tables.simulated import SimulatedTable
from tests.review.disputes import rounds

ADDRESS = "exec:vendor"
SHORT_BLACKJACK = "blackjack-pays-6-to-5"
FEATURE = f"""{rounds.FEATURE}
  @play @LIVE-21
  Scenario: Two blackjacks are both paid
    Given seat 1 stakes 10 and is dealt A K
    And seat 2 stakes 20 and is dealt A Q
    And the dealer shows 9 over a hidden 9
    Then seat 1 wins 15
    And seat 2 wins 30

  @betting @LIVE-01
  Scenario: A seat is taken
    Given Ann has a balance of 20 minimums
    When Ann sits at seat 3
    Then seat 3 is held by Ann
"""


class Table:
    """The simulated table, in this process. `edit` may change each reply, given its request."""

    def __init__(self, *faults, edit=lambda request, reply: None, **settings):
        self._table, self._edit = SimulatedTable(load_profile("live", settings).values, faults), edit
        self.greetings = 0

    def plug_in(self, monkeypatch):
        monkeypatch.setattr("shoecert.runs.suite.run.open_table", lambda *_, **__: nullcontext(self))
        return self

    def exchange(self, line):
        request = json.loads(line)
        self.greetings += request["op"] == "hello"
        reply = json.loads(json.dumps(self._table.handle(request)))
        if request["op"] == "hello":
            # As `table emulate` does.
            reply["capabilities"].append("shoe")
        self._edit(request, reply)
        return json.dumps(reply).encode()

    def expect_silence(self, seconds=0):
        pass


def without(capability):
    def edit(request, reply):
        if request["op"] == "hello":
            reply["capabilities"].remove(capability)

    return edit


def lost_at(round_id):
    def edit(request, reply):
        if request.get("round") == round_id:
            raise TableLost("the table closed its output")

    return edit
