"""The rules that the engine knows, by name.

The engine names a topic when it refuses something, settles a hand or meets a situation, and scenarios are
tagged with topics. A rulebook maps each topic to its own clause ids, so a new rulebook needs no change here.
"""

PLAYING_TOPICS: dict[str, str] = {
    "deal": "the opening deal",
    "card-values": "what number and face cards count",
    "ace": "what an ace counts",
    "blackjack": "a two-card 21",
    "seat-order": "the order in which seats play",
    "several-seats": "play on several seats, or on a seat other than the first (in scenarios only)",
    "several-hands": "one player on several seats, each with its own decisions",
    "stand": "standing",
    "hit": "hitting",
    "double": "doubling",
    "surrender": "surrendering",
    "split-pair": "which cards may be split",
    "split-hands": "the stakes, cards and payment of split hands",
    "split-aces": "the one card on a split ace",
    "double-split-aces": "doubling a split ace",
    "resplit": "splitting again",
    "resplit-aces": "splitting aces again",
    "split-21": "a two-card 21 after a split",
    "card-cap": "the most cards that a hand may hold",
    "peek": "the look for blackjack before play",
    "dealer-turn": "when the dealer plays",
    "dealer-draw": "the totals that the dealer draws on",
    "dealer-stand": "the totals that the dealer stands on",
    "blackjack-pays": "a winning blackjack",
    "dealer-blackjack": "a hand against the dealer's blackjack",
    "win": "a total above the dealer's",
    "lose": "a total below the dealer's",
    "push": "a tie",
    "bust": "a hand over 21",
    "dealer-bust": "a dealer over 21",
    "insurance-offer": "when insurance is offered",
    "insurance-cost": "the insurance stake",
    "insurance-win": "winning insurance",
    "insurance-lose": "losing insurance",
}

BETTING_TOPICS: dict[str, str] = {
    "seats": "which seats exist and may be taken",
    "own-seat": "betting on one's own seat",
    "chips": "building a bet from chips",
    "bet-limits": "the smallest and largest bet",
    "balance": "betting within the balance",
    "confirm": "confirming a bet in time",
    "round-running": "betting or joining during a round",
    "seats-per-player": "how many seats one player may hold",
    "hand-bets": "one player's bets on several hands, where there is no timer",
    "extra-seat": "that a player may take an extra seat",
    "extra-seat-time": "when an extra seat may be taken",
    "main-seat": "the main seat: undo, cancel, the idle limit",
    "extra-seat-balance": "the balance that an extra seat needs",
    "extra-seat-loss": "losing extra seats that the balance no longer covers",
    "extra-seat-minimum": "the least that an extra seat carries",
    "extra-seat-warning": "the warning that an extra seat must be bet on",
    "extra-seat-opening": "the bet that an extra seat starts each round with",
    "extra-seat-bet": "raising and lowering the bet on an extra seat",
    "extra-seat-leave": "when an extra seat may be left",
    "repeat": "repeating the last bets",
    "confirm-all": "one confirmation for all of a player's seats",
}

TOPICS = PLAYING_TOPICS | BETTING_TOPICS
