"""The names that vendors give to things, written without case, spaces or underscores."""

import re

_NAMES = {
    "round": {
        "round": "round roundid roundno roundnumber game gameid gameno gamenumber gameround gameroundid "
        "roundref gameref roundkey gamekey rounduuid gameuuid roundidx roundindex gid rid coup coupid dealid",
        "table": "table tableid tablename tableno tablecode",
        "shoe": "shoe shoeid shoeno shoenumber",
        "time": "time timestamp datetime date startedat starttime started playedat ts",
        "dealer": "dealer dealercards dealerhand dealerfinal dealerhandcards housecards househand bankercards",
        "dealer_id": "dealerid dealeruid dealername croupier croupierid croupiername presenter",
        "dealer_times": "dealertimes dealercardtimes",
        "burned": "burned burnt burns burncount burnedcards burncards",
        "void": "void voided voidreason cancelled canceled cancelreason isvoid",
        "resettled": "resettled resettlement resettlereason",
        "corrected": "corrected correction",
        "rows": "rows rowcount",
    },
    "seat": {
        "seat": "seat seatid seatno seatnumber seatindex box boxid boxno boxnumber spot spotid position pos place",
        "player": "player playerid playername user userid username account accountid nickname customer customerid",
        "stake": "seatstake seatbet initialbet initialstake openingbet openingstake basebet mainbet ante",
        "returned": "seatreturned seatpayout",
        "net": "seatnet",
        "currency": "currency currencycode currencyiso playercurrency ccy cur curr",
        "insurance_offered": "insuranceoffered",
        "insurance_stake": "insurance insurancestake insurancebet insbet insstake insuranceamount",
        "insurance_returned": "insurancereturned insurancepayout insurancepaid inspayout inspaid",
        "insurance_net": "insurancenet insnet",
        "balance_before": "before balancebefore startbalance openingbalance bankrollbefore walletbefore",
        "balance_after": "after balanceafter endbalance closingbalance bankrollafter walletafter",
    },
    "hand": {
        "hand": "handno handnumber handindex handidx splitindex",
        "cards": "cards playercards playerhand playerfinal handcards finalhand finalcards hand",
        "actions": "actions action actionstaken playeractions decisions decision moves plays",
        "stake": "finalstake finalbet handstake handbet",
        "card_times": "cardtimes playercardtimes",
        "action_times": "actiontimes decisiontimes",
        "double_stake": "doublestake doublebet",
        "timed_out": "timedout timeout autoplayed",
        "outside_rules": "outsiderules multiplier bonusmultiplier promomultiplier promotion",
    },
}
NAMES = {section: {key: names.split() for key, names in keys.items()} for section, keys in _NAMES.items()}

_LOOSE = {
    "stake": "stake bet wager betamount stakeamount wagered staked amount totalbet",
    "net": "net netwin netresult profit winloss pnl",
    "returned": "returned return totalreturn payout paid payoutamount payment totalpayout",
    "won": "win won winnings winamount totalwin",
    "amount": "amount amt sum value",
    "seats": "seats players boxes spots positions participants bets",
    "hands": "hands subhands playerhands",
    "first_hand": "main primary initial original left",
    "ordinals": "first second third fourth",
    "round": "id uuid ref",
    "counter": "hand handid handno handnumber handindex handidx deal dealno",
    "session": "session sessionid sessionno run runid shift shiftid batch batchid",
    "sort": "type event eventtype eventname kind name msg msgtype messagetype op cmd topic tag",
    "wager": "type code kind name bettype betcode betname betkind wagertype wager bet market",
    "outcome": "result outcome",
    "settled": "settled finished complete completed final isfinal issettled gameover",
    "status": "status state roundstatus gamestatus",
    "played": "settled resolved complete completed finished closed ok",
    "voided": "cancelled canceled void voided aborted refunded",
    "timed_out": "auto automatic timedout timeout autoplayed",
    "fee": "commission fee rake",
    "event_id": "id eventid messageid msgid seq seqno sequence uuid",
    "transaction": "transaction transactionid txid txn txnid tx transid ref reference id",
    "balance": "balance balanceafter after newbalance closingbalance",
    "side_bet": "sidebets sidebet sidewagers side",
    "behind": "behind betsbehind betbehind behindbets backers backer backbets",
    "move": "type action name decision move",
    "up": "dealerup dealerupcard upcard",
    "hole": "dealerhole dealerholecard holecard",
    "draws": "dealerdraws dealerhits",
}
LOOSE = {key: names.split() for key, names in _LOOSE.items()}
"""Names whose place depends on what else the log has."""

_OF_A_BET = {
    "name": "name type code kind bettype betname",
    "player": _NAMES["seat"]["player"],
    "stake": _LOOSE["stake"],
    "net": _LOOSE["net"],
    "returned": f"{_LOOSE['returned']} {_LOOSE['won']}",
    "follows": "follows follow",
    "follows_double": "followsdouble followdouble double doubles doubledown ondouble",
    "follows_split": "followssplit followsplit split splits onsplit",
} | {key: names for key, names in _NAMES["seat"].items() if key.startswith(("currency", "insurance"))}
OF_A_BET = {name: key for key, names in _OF_A_BET.items() for name in names.split()}
"""The field of a side bet or a bet behind that each name, or each end of a name, stands for."""

LETTERS = {
    "h": "hit",
    "s": "stand",
    "d": "double",
    "p": "split",
    "r": "surrender",
    "i": "insure",
    "n": "decline",
}
ACTIONS: dict[str, str | list[str]] = {
    **LETTERS,
    **{"st": "stand", "stay": "stand", "stick": "stand", "twist": "hit", "draw": "hit", "card": "hit"},
    **{"dd": "double", "dbl": "double", "sp": "split", "spl": "split", "sur": "surrender"},
    **{"insurance": "insure", "noinsurance": "decline", "timeout": ["stand", "timed_out"]},
    **{"em": "even-money", "buyout": "cash-out"},
}
PLAIN_ACTIONS: dict[str, str | list[str]] = {
    **{"autostand": ["stand", "timed_out"], "takeevenmoney": "even-money"},
    **{"earlycashout": "cash-out", "cashedout": "cash-out"},
}
"""These can mean nothing else, so nobody is asked."""
CARDS = {"1": "A", "11": "A"}
PICTURES = {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}

DEALER = re.compile(r"dealer|house|bank|croupier|dlr|^d(cards?|hand)?\d?$")
NOT_PLAYED = re.compile(
    r"burn|bonus|shoe|deck|discard|previous|history|offer|avail|allow|possible|legal|option"
)
"""In the name of a list of cards or decisions that are no hand's."""
MONEY = re.compile(
    r"stake|bet(?!ween)|wager|pay(?!load)|paid|amount|amt|win|profit|^net|chips|balance|return"
)
DECISIONS = re.compile(r"(?<!trans)action|decision|move|plays|choice")

Meanings = tuple[tuple[str, str], ...]
"""Each meaning with a pattern for the words that have it. The first that fits counts."""

EVENTS: Meanings = (
    ("", r"^(ping|pong|heartbeat|keepalive|chat|timer)$"),
    ("bets-closed", r"bet.*(clos|end|stop|over)|(clos|stop|end).*bet|nomorebets"),
    (
        "bets-open",
        r"bet.*(open|start)|(open|start).*bet|placeyourbets|(game|round)(start|open)|(start|new)(game|round)",
    ),
    ("void", r"^(round|game)?(void|cancel|abort)[a-z]{0,3}(round|game)?$"),
    ("burn", r"burn"),
    ("cut-card", r"^cut|cutcard"),
    ("reveal", r"reveal|flip|(show|turn).*hole|hole.*(show|turn)"),
    ("end", r"^(round|game)?(end|over|finish|complete|close)[a-z]{0,2}(round|game)?$"),
    ("payout", r"pay|paid|settle|win|credit"),
    ("bet", r"^(player|place|new)?(bet|wager|stake)s?(placed|accepted|made|confirmed)?$"),
    ("dealer-card", r"(dealer|house|bank).*(card|draw)"),
    ("card", r"card|^deal[ts]?$|^drawn?$"),
    ("decision", r"decision|decide|action|move|choice"),
)
WAGERS: Meanings = (
    ("behind", r"behind|backer|^bb|bb$"),
    ("insurance", r"insur|^ins$"),
    ("double", r"double(down)?(bet)?(seat|box|spot)?$"),
    ("split", r"split(bet)?(seat|box|spot)?$"),
    ("side", r"side"),
    ("main", r"main|ante|base|initial|primary|regular|^(bj|blackjack)?(play|bet|hand)?(seat|box|spot)?$"),
)
TRANSACTIONS: Meanings = (
    ("refund", r"refund|rollback|cancel|void|revers"),
    ("debit", r"debit|bet$|^bet(?!.*(win|pay|settle|result))|stake|wager|^dr$"),
    ("credit", r"credit|win|payout|settle|result|^cr$"),
    ("", r"deposit|withdraw|bonus|transfer|topup"),
)


def meaning_of(word: str, meanings: Meanings) -> str | None:
    letters = re.sub(r"[\W_]", "", word[:80]).casefold()
    return next((meaning for meaning, pattern in meanings if re.search(pattern, letters)), None)
