"""What a run of statistics left out, and whether that stands in the way of a PASS."""

from collections import Counter
from collections.abc import Iterator

from shoecert.core.profile import Profile, setting_line
from shoecert.core.reasons import Reason, blocking, counted, gap, routine
from shoecert.core.statistics import Outcome, Statistics

from .catalogue import OF_LAST_SHUFFLE
from .groups import Groups
from .reading import LogReader
from .tally import Tally
from .wording import rejection

_NO_PACK = gap(
    "no-pack",
    "The overlap between shoes, and each card against what was left of its pack, for {count:card} {which} "
    "The other tests allow for that, and need more data.",
)
_NO_IDS = "in rounds with no shoe id."
_IGNORED = "of the log, as --ignore-shuffles asks."
_SCATTERED = (
    "of shoes that come back later in the log: give each table its id, and its rounds in the order of play."
)
_NO_STARTS = "of the capture whose shoe is not known: give --cards-per-shoe or --burn-starts-shoe."
_LOG_CURE = "shuffle, and run 'shoecert audit'. If the shoe ids do not mark shuffles, add --ignore-shuffles"
NO_ROUNDS = gap("no-log", "The return, blackjacks and the dealer’s outcomes: they need the table’s log.")
NOT_AN_AUDIT = routine(
    "not-an-audit", "Whether each round was played and paid by the rules: 'shoecert audit' judges that."
)
SIDE_BY_SIDE = routine(
    "side-by-side",
    "Whether the log and the capture agree: 'shoecert audit --shoe' judges that. "
    "Here each is tested by itself, so no card counts twice.",
)


def log_holes(reader: LogReader) -> Iterator[Reason]:
    counts, first = reader.counts, reader.first
    if counts["differs"]:
        left_out = f" {counts['off rule']:,} of them are left out of the return and the dealer’s outcomes."
        yield blocking(
            "rounds-differ",
            f"{counted(counts['differs'], 'round')} not played or paid as the profile says, the first at "
            f"{first['differs']}: run 'shoecert audit'.{left_out if counts['off rule'] else ''}",
        )
    if counts["unreadable"]:
        records = counted(counts["unreadable"], "unreadable record")
        yield blocking(
            "bad-records",
            f"{records}, left out. The first is at {first['unreadable']}: 'shoecert audit' says why.",
        )
    if counts["repeated"]:
        yield blocking(
            "repeated-rounds",
            f"{counted(counts['repeated'], 'repeated round')}, left out. The first is at {first['repeated']}.",
        )


def log_limits(reader: LogReader) -> Iterator[Reason]:
    for what, noun, how in (
        (
            "void",
            "void or seatless round",
            "their cards leave the pack untested, and their stakes do not count",
        ),
        ("resettled", "resettlement", "a round counts once, as it was first paid"),
        ("side bet", "side bet or bet behind", "the return is that of the main game"),
        ("burned", "burned card", "unseen cards change no chance, so they are taken as still in the pack"),
    ):
        if count := reader.counts[what]:
            things = f"{count:,} side bets and bets behind" if what == "side bet" else counted(count, noun)
            yield routine("not-counted", f"{things}: {how}.")


def capture_holes(counts: Counter[str]) -> Iterator[Reason]:
    if counts["unread"]:
        yield blocking("cards-not-read", f"{counted(counts['unread'], 'card')} that the shoe could not read.")
    if counts["gap"]:
        yield blocking(
            "capture-gaps", f"Whatever left the shoe during {counted(counts['gap'], 'gap')} in the capture."
        )
    if counts["noise"]:
        yield blocking(
            "noise",
            f"Bytes that formed no message and may hide cards, in {counted(counts['noise'], 'place')} of the capture.",
        )
    if counts["overlong"]:
        yield blocking(
            "shoes-overlong",
            f"{counted(counts['overlong'], 'shoe')} of the capture with more cards between burns than a pack holds: "
            "leave out --burn-starts-shoe unless the shoe marks a burn after every shuffle.",
        )


def overdrawn(tally: Tally, profile: Profile, *, of_capture: bool) -> Iterator[Reason]:
    if (first := tally.first_overdrawn) is None:
        return
    where = "a round"
    if first.shoe is not None:
        where = f"{counted(tally.overdrawn, 'shoe')}, first in shoe {first.shoe}"
    where += " of the capture" if of_capture else f" of table {first.table}" if first.table else ""
    cure = "where its shoes start" if of_capture else _LOG_CURE
    yield blocking(
        "too-many-copies",
        f"More copies of a card than {counted(profile.rules.decks, 'deck')} can hold came out in {where}. "
        f"Those cards are tested as from an unknown pack: check decks and {cure}.",
    )


def card_limits(tally: Tally, *, of_capture: bool, ignore_shuffles: bool) -> Iterator[Reason]:
    counts = tally.cards
    source = "the capture" if of_capture else "the log"
    no_pack = _NO_STARTS if of_capture else _IGNORED if ignore_shuffles else _NO_IDS
    for count, why in ((counts["no pack"], no_pack), (counts["scattered"], _SCATTERED)):
        if count:
            yield _NO_PACK(count=count, which=why)
    if counts["no suits"]:
        yield gap(
            "no-suits-in-records",
            f"Suits, colours and single cards, for {counted(counts['no suits'], 'card')}: {source} lacks suits there.",
        )
    if counts["no faces"]:
        yield gap(
            "any-ten",
            f"Which ten-value card was which, for {counted(counts['no faces'], 'card')} of {source}.",
        )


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
    causes: dict[str, str] = {}
    for test, group in found:
        if test.status == "unresolved":
            causes.setdefault(_innocent_cause(test, profile), rejection(test, group))
    for cause, rejected in causes.items():
        yield blocking("rejection-unresolved", f"{rejected} {cause}")


def _innocent_cause(test: Outcome, profile: Profile) -> str:
    if test.test not in OF_LAST_SHUFFLE:
        decks = setting_line("decks", profile.rules.decks)
        return (
            f"A fair pack of fewer decks could do that, and {decks} is only assumed: set it in the profile."
        )
    if profile.rules.shuffle == "per-round":
        return (
            "The cards do not all go back into the pack after each round. For a table that deals from a shoe, add "
            "--set shuffle=per-shoe; for a continuous shuffler, --ignore-shuffles. In any other it is a fault."
        )
    return (
        "The shoes are so short that they may not start at a shuffle. If a log’s shoe ids do not mark shuffles, add "
        "--ignore-shuffles; for a capture, check where its shoes start. Otherwise it is a fault."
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
