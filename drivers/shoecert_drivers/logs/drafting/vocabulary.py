"""The names that vendors give to things, written without case, spaces or underscores."""

_NAMES = {
    "round": {
        "round": "round roundid roundno roundnumber game gameid gameno gamenumber gameround gameroundid",
        "table": "table tableid tablename tableno tablecode",
        "shoe": "shoe shoeid shoeno shoenumber",
        "time": "time timestamp datetime date startedat starttime started playedat",
        "dealer": "dealer dealercards dealerhand dealerfinal dealerhandcards housecards househand bankercards",
        "dealer_id": "dealerid dealername croupier presenter",
        "burned": "burned burnt burns burncount",
        "void": "void voided voidreason cancelled canceled cancelreason isvoid",
        "resettled": "resettled resettlement resettlereason",
        "corrected": "corrected correction",
        "rows": "rows rowcount",
    },
    "seat": {
        "seat": "seat seatid seatno seatnumber box boxno boxnumber spot position pos",
        "player": "player playerid playername user userid username account accountid nickname",
        "stake": "seatstake seatbet initialbet initialstake openingbet openingstake basebet mainbet ante",
        "returned": "seatreturned seatpayout",
        "net": "seatnet",
        "currency": "currency currencycode currencyiso playercurrency ccy cur curr",
        "insurance_offered": "insuranceoffered",
        "insurance_stake": "insurance insurancestake insurancebet insbet insstake insuranceamount",
        "insurance_returned": "insurancereturned insurancepayout insurancepaid inspayout inspaid",
        "insurance_net": "insurancenet insnet",
    },
    "hand": {
        "hand": "handno handnumber handindex splitindex",
        "cards": "cards playercards playerhand playerfinal handcards finalhand finalcards hand",
        "actions": "actions action actionstaken playeractions decisions decision moves plays",
        "stake": "finalstake finalbet handstake handbet",
        "double_stake": "doublestake doublebet",
        "timed_out": "timedout timeout autoplayed",
        "outside_rules": "outsiderules multiplier bonusmultiplier promomultiplier promotion",
    },
}
NAMES = {section: {key: names.split() for key, names in keys.items()} for section, keys in _NAMES.items()}

_LOOSE = {
    "stake": "stake bet wager betamount stakeamount wagered amount totalbet",
    "net": "net netwin netresult profit winloss pnl",
    "returned": "returned return totalreturn payout paid payoutamount payment totalpayout",
    "won": "win won winnings winamount totalwin",
    "seats": "seats players boxes spots positions participants bets",
    "hands": "hands subhands playerhands",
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
    **{"autostand": ["stand", "timed_out"], "em": "even-money", "takeevenmoney": "even-money"},
    **{"earlycashout": "cash-out", "cashedout": "cash-out", "buyout": "cash-out"},
}
CARDS = {"1": "A", "11": "A"}
PICTURES = {"1": "A", "11": "J", "12": "Q", "13": "K", "14": "A"}
