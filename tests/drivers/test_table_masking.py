"""Headers' values are hidden, and what is judged stays as it is."""

import html
import json
import re
from urllib.parse import quote

import pytest

from shoecert import load_profile
from shoecert_drivers.tables.masking import Mask
from shoecert_drivers.tables.replies import Reply, SeatView, TableView, TurnReply
from tests.support import session

SECRET = 'a/b+c&"d\\e=93f1'


@pytest.mark.parametrize(
    "echoed",
    [SECRET, quote(SECRET), html.escape(SECRET), json.dumps(SECRET)[1:-1], repr(SECRET)[1:-1]],
)
def test_a_value_is_hidden_however_it_is_escaped(echoed):
    mask = Mask([f"Bearer {SECRET}"])
    reply = json.dumps({"note": f"not\n{echoed}!"}).replace("+", "\\u002B").encode()
    assert json.loads(mask.reply(reply)) == {"note": "not\n[hidden]!"}
    assert mask.quote(echoed) == "'[hidden]'"


def test_one_cookie_of_several_is_hidden():
    assert Mask(["lang=en; sid=0a1b2c3d4e"]).reply(b'"0a1b2c3d4e"') == b'"[hidden]"'


def test_a_cut_spares_no_part_of_a_value():
    assert Mask(["0a1b2c3d4e"]).quote("." * 75 + "0a1b2c3d4e").endswith(".[hidd...'")


@pytest.mark.parametrize("value", ["1", "n", "KS", "1250", "12.5", "true", "stand", "balances"])
def test_a_value_that_a_reply_could_hold_is_hidden_only_in_prose(value):
    reply = {"ok": True, value: [value, 1, 1250, 12.5], "reason": f"not\n{value}"}
    assert json.loads(Mask([value]).reply(json.dumps(reply).encode())) == reply | {"reason": "not\n[hidden]"}


def test_what_shoecert_sent_comes_back_as_it_is():
    mask = Mask(["Carol", "hunter2"])
    mask.spare(b'{"op": "sit", "player": "Caroline"}')
    assert mask.reply(b'["Caroline", "hunter2"]') == b'["Caroline", "[hidden]"]'


def test_no_word_of_a_reply_or_a_record_is_masked():
    records = json.dumps(session(load_profile("live-vip", {"surrender": "late"}), 200)[0])
    words = set(re.findall(r'"([a-z_]+)"', records))
    words |= {name for model in (Reply, TurnReply, TableView, SeatView) for name in model.model_fields}
    said = json.dumps(sorted(words)).encode()
    assert Mask(words).reply(said) == said
