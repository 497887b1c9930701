"""What a run of statistics left out, and whether that stands in the way of a PASS."""

from collections import Counter
from collections.abc import Iterator

from shoecert.core.profile import Profile, setting_line
from shoecert.core.reasons import Reason, blocking, counted, gap, routine
from shoecert.core.statistics import Outcome, SideBetFigures, Statistics
from shoecert_drivers.logs.records import BET_BEHIND, OUTSIDE_RULES, SIDE_BET

from .catalogue import OF_LAST_SHUFFLE, SIDE_BETS
from .groups import Groups
from .placed_bets import TOO_VAGUE, UNDEFINED
from .stretches import LogReader
from .tally import Tally
from .wording import rejection

_NO_PACK = (
    "The overlap between shoes, and each card against what was left of its pack, for {count:card} {which}. "
    "The other tests allow for that, and need more data."
)
_NO_IDS = "in rounds with no shoe id", ""
_IGNORED = "of the log, as --ignore-shuffles asks", ""
_SCATTERED = (
    "of shoes that come back later in the log",
    "Give each table its id, and its rounds in the order of play.",
)
_NO_STARTS = "of the capture whose shoe is not known", "Give --cards-per-shoe or --burn-starts-shoe."
_CHECK_CAPTURE = "Check decks and where its shoes start."
_CHECK_LOG = (
    "Check decks and shuffle, and run 'shoecert audit'. "
    "If the shoe ids do not mark shuffles, add --ignore-shuffles."
)
_LOG_OMISSIONS = {
    "differs": blocking(
        "rounds-differ",
        "{count:round} not played or paid as the profile says, the first at {first}.{left_out}",
        "To see how, run 'shoecert audit'.",
    ),
    "unreadable": blocking(
        "bad-records",
        "{count:unreadable record}, left out. The first is at {first}.",
        "'shoecert audit' says why.",
    ),
    "partial": blocking(
        "partial-rounds",
        "{count:round} with no money or no decisions, left out. The first is at {first}.",
        "The tests need both. 'shoecert audit' can still judge the cards.",
    ),
    "repeated": blocking("repeated-rounds", "{count:repeated round}, left out. The first is at {first}."),
}
_NOT_COUNTED = {
    "void": "{count:void or seatless round}: their cards leave the pack untested, and their stakes do not count.",
    "resettled": "{count:resettlement}: a round counts once, as it was first paid.",
    SIDE_BET: "{count:side bet}: the profile defines none, and the return is that of the main game.",
    BET_BEHIND: "{count:bet} behind a seat: the return is that of the seats’ own stakes.",
    OUTSIDE_RULES: "{count:hand} cashed out or paid outside the rules: each is tested at its worth by the rules.",
    "burned": "{count:burned card}: unseen cards change no chance, so they are taken as still in the pack.",
}
_SIDE_BETS_LEFT_OUT = {
    UNDEFINED: gap(
        "unknown-side-bet",
        "{count:side bet} that the profile does not define: {names}.",
        "Define each in the profile, or give the log's name for it under also_called.",
    ),
    TOO_VAGUE: gap(
        "side-bet-needs-suits",
        "{count:side bet} on suits or ranks that the log does not give: {names}.",
        "Export the cards with their ranks and suits.",
    ),
}
_FEW_UNSCORED = 0.05
_CAPTURE_LOSSES = {
    "unread": blocking("cards-not-read", "{count:card} that the shoe could not read."),
    "gap": blocking("capture-gaps", "Whatever left the shoe during {count:gap} in the capture."),
    "noise": blocking(
        "noise", "Bytes that formed no message and may hide cards, in {count:place} of the capture."
    ),
    "overlong": blocking(
        "shoes-overlong",
        "{count:shoe} of the capture with more cards between burns than a pack holds.",
        "Leave out --burn-starts-shoe unless the shoe marks a burn after every shuffle.",
    ),
}
NO_ROUNDS = gap("no-log", "The return, blackjacks and the dealer’s outcomes: they need the table’s log.")
NOT_AN_AUDIT = routine(
    "not-an-audit", "Whether each round was played and paid by the rules.", "'shoecert audit' judges that."
)
SIDE_BY_SIDE = routine(
    "side-by-side",
    "Whether the log and the capture agree. Here each is tested by itself, so no card counts twice.",
    "'shoecert audit --shoe' compares them.",
)


def log_omissions(reader: LogReader) -> Iterator[Reason]:
    off_rule = reader.counts["off rule"]
    left_out = (
        f" {off_rule:,} of them are left out of the return and the dealer’s outcomes." if off_rule else ""
    )
    for what, reason in _LOG_OMISSIONS.items():
        if count := reader.counts[what]:
            yield reason(count=count, first=reader.first[what], left_out=left_out * (what == "differs"))


def log_limits(reader: LogReader) -> Iterator[Reason]:
    for what, text in _NOT_COUNTED.items():
        if count := reader.counts[what]:
            yield routine("not-counted", text, count=count)
    for why, reason in _SIDE_BETS_LEFT_OUT.items():
        if count := reader.counts[why]:
            yield reason(count=count, names=[*reader.names[why]])


def side_bet_limits(statistics: Statistics, tally: Tally) -> Iterator[Reason]:
    if count := tally.side_bets[False]:
        yield (routine if count < _FEW_UNSCORED * tally.side_bets.total() else gap)(
            "side-bets-unscored",
            "{count:side bet} counted and not tested: the suits or picture cards left in the pack were not known.",
            count=count,
        )
    placed = [bet for bet in statistics.side_bets if bet.placed]
    if names := [bet.name for bet in placed if bet.actual_percent is None]:
        yield gap(
            "no-return", "The return of {names}: the log does not say what every bet returned.", names=names
        )
    if names := [bet.name for bet in placed if _shows_little(bet)]:
        text = "A shoe rigged against {names}: there is too little data to show half of the wins missing."
        yield gap("few-side-bets", text, names=names)


def _shows_little(bet: SideBetFigures) -> bool:
    measures = [line.measure for line in bet.lines if line.measure]
    if any(abs(measure.deviation) > measure.limit for measure in measures):
        return False
    return bet.win_points is None or bet.win_points > 50 * (1 - bet.lines[-1].chance)


def capture_losses(counts: Counter[str]) -> list[Reason]:
    return [reason(count=counts[what]) for what, reason in _CAPTURE_LOSSES.items() if counts[what]]


def overdrawn(tally: Tally, profile: Profile, *, of_capture: bool) -> Iterator[Reason]:
    if (first := tally.first_overdrawn) is None:
        return
    where = "a round"
    if first.shoe is not None:
        where = f"{counted(tally.overdrawn, 'shoe')}, first in shoe {first.shoe}"
    where += " of the capture" if of_capture else f" of table {first.table}" if first.table else ""
    yield blocking(
        "too-many-copies",
        f"More copies of a card than {counted(profile.rules.decks, 'deck')} can hold came out in {where}. "
        f"Those cards are tested as from an unknown pack.",
        _CHECK_CAPTURE if of_capture else _CHECK_LOG,
    )


def card_limits(tally: Tally, *, of_capture: bool, ignore_shuffles: bool) -> Iterator[Reason]:
    counts = tally.cards
    source = "the capture" if of_capture else "the log"
    no_pack = _NO_STARTS if of_capture else _IGNORED if ignore_shuffles else _NO_IDS
    for count, (which, next_step) in ((counts["no pack"], no_pack), (counts["scattered"], _SCATTERED)):
        if count:
            yield gap("no-pack", _NO_PACK, next_step, count=count, which=which)
    if count := counts["no suits"]:
        text = "Suits, colours and single cards, for {count:card}: {source} lacks suits there."
        yield gap("no-suits-in-records", text, count=count, source=source)
    if count := counts["no faces"]:
        text = "Which ten-value card was which, for {count:card} of {source}."
        yield gap("any-ten", text, count=count, source=source)
    if count := counts["before a face"]:
        text = (
            "Which ten-value card was which, for {count:card} of {source} up to a table’s first picture card."
        )
        yield routine("before-a-face", text, count=count, source=source)


def too_little(statistics: Statistics) -> Iterator[Reason]:
    power = statistics.power
    if not statistics.cards:
        yield blocking("no-cards", "There is no card to test.")
    elif not power.enough:
        needs = ((power.rounds_needed, "round"), (power.shoes_needed, "shoe"), (power.cards_needed, "card"))
        amounts = [counted(count, noun) for count, noun in needs if count]
        needed = "cards whose shoes are known"
        if amounts:
            needed = f"about {amounts[0]}" + (f" ({', '.join(amounts[1:])})" if amounts[1:] else "")
        has = counted(statistics.rounds, "round") if statistics.rounds else counted(statistics.cards, "card")
        yield blocking(
            "too-little-data",
            f"Too little data: to show a pack short of {counted(power.stated_tens, 'ten-value card')} "
            f"99 times in 100 takes {needed}, and there are {has}.",
        )


def unresolved(statistics: Statistics, profile: Profile) -> Iterator[Reason]:
    found = [(test, None) for test in statistics.tests] + [(g.worst, g) for g in statistics.groups if g.worst]
    causes: dict[tuple[str, str], str] = {}
    for test, group in found:
        if test.status == "unresolved":
            causes.setdefault(_innocent_cause(test, profile), rejection(test, group))
    for (cause, next_step), rejected in causes.items():
        yield blocking("rejection-unresolved", f"{rejected} {cause}", next_step)


def _innocent_cause(test: Outcome, profile: Profile) -> tuple[str, str]:
    """What else could cause the rejection, and the next step."""
    decks_open = "decks" in profile.open_settings
    if test.test not in OF_LAST_SHUFFLE and (decks_open or test.test != SIDE_BETS.name):
        decks = setting_line("decks", profile.rules.decks)
        return (
            f"A fair pack of fewer decks could do that, and {decks} is only assumed.",
            "Set it in the profile.",
        )
    if profile.rules.shuffle == "per-round":
        return (
            "The cards do not all go back into the pack after each round.",
            "For a table that deals from a shoe, add --set shuffle=per-shoe; for a continuous shuffler, "
            "--ignore-shuffles. In any other it is a fault.",
        )
    return (
        "The shoes may not start at a shuffle.",
        "If a log’s shoe ids do not mark shuffles, add --ignore-shuffles; for a capture, check where its shoes "
        "start. Otherwise it is a fault.",
    )


def small_groups(groups: Groups) -> Iterator[Reason]:
    for kind in ("table", "dealer"):
        if count := groups.too_small[kind]:
            yield gap(
                "small-groups",
                f"A fault at one {kind} alone: {count:,} of {groups.counts[kind]:,} have too little data "
                "to show the missing tens by themselves.",
            )
    if groups.too_small["capture"]:
        yield gap(
            "small-groups",
            "A fault in the capture alone: it has too little data to show the missing tens by itself.",
        )
