"""Each gap that a run can give, worst first: its words for a regulator, and what closes it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from shoecert.core.reasons import Level, Reason, gap, routine

from .checked import Checked, without

Subject = Literal["game", "reader", "statistics"]
"""What a run is about. One code may mean something else for each."""
Words = Callable[[Sequence[Reason], Checked], Iterable[Reason]]
Closer = Callable[[Checked], object]


class Rule(NamedTuple):
    subject: Subject
    codes: list[str]
    words: Words
    """Takes the reasons of all the runs that have one of these codes."""
    closed: Closer


def _rule(
    level: Level, subject: Subject, codes: str, text: str | Words | None, closed: Closer | None
) -> Rule:
    """With no text, the run's own is kept. `{count}` is the sum over the runs."""

    def words(said: Sequence[Reason], _: Checked) -> Iterable[Reason]:
        if not isinstance(text, str):
            return (each.model_copy(update={"level": level}) for each in said)
        blank = Reason(code=codes.split()[0], level=level, text=text)
        return [blank(count=_total(said)) if "{" in text else blank]

    return Rule(subject, codes.split(), text if callable(text) else words, closed or (lambda _: False))


def _gap(
    codes: str, text: str | Words | None = None, closed: Closer | None = None, of: Subject = "game"
) -> Rule:
    return _rule("gap", of, codes, text, closed)


def _routine(
    codes: str, text: str | Words | None = None, closed: Closer | None = None, of: Subject = "game"
) -> Rule:
    return _rule("routine", of, codes, text, closed)


def _total(said: Iterable[Reason]) -> int:
    return sum(count for each in said if isinstance(count := each.fields.get("count"), int))


def _in_a_job(checked: Checked) -> bool:
    """For what a job states by itself, from all its runs."""
    return checked.job is not None


def _no_gap(*_: object) -> list[Reason]:
    return []


def _no_money(said: Sequence[Reason], _: Checked) -> Iterator[Reason]:
    text = "The stakes and payments of {count:round}, whose log has no money."
    yield gap("partial-run", text, count=_total(said))


def _uncovered_wagers(said: Sequence[Reason], checked: Checked) -> Iterable[Reason]:
    """A job states those that were counted."""
    return () if checked.job and _total(said) else said


def _events(said: Sequence[Reason], _: Checked) -> Iterator[Reason]:
    yield gap("events", "The reasons for {events}.", events=[str(each.fields["events"]) for each in said])


def _lines_unseen(said: Sequence[Reason], checked: Checked) -> Iterable[Reason]:
    paid: dict[str, dict[str, bool]] = {}
    for run in checked.of_table:
        for name, wager in (run.result.wagers or {}).items():
            lines = paid.setdefault(name, {})
            lines.update({line: bool(count or lines.get(line)) for line, count in wager.lines.items()})
    if not any(paid.values()):
        return said
    unseen = [f"{line} in {name}" for name, lines in paid.items() for line, met in lines.items() if not met]
    text = "Wins of side bets that no round paid: {lines}."
    return [gap("lines-unseen", text, lines=unseen)] * bool(unseen)


_PROCEDURE = {
    "burn_new_shoe": "the burn at a new shoe",
    "burn_new_dealer": "the burn on a change of dealer",
    "max_penetration": "how deep a shoe is dealt",
    "rounds_after_cut_card": "play after the cut card",
}
_NOT_SHOWN = "procedure-not-shown"


def _procedure(reason: Reason, *, unless_shown: bool = False) -> Words:
    def named(said: Iterable[Reason]) -> set[str]:
        lists = (each.fields.get("settings") for each in said)
        return {name for names in lists if isinstance(names, list) for name in names}

    def words(said: Sequence[Reason], checked: Checked) -> Iterator[Reason]:
        names = named(said)
        for run in checked.logs if unless_shown else ():
            if without([run]):
                names &= named(each for each in run.result.reasons if each.code == _NOT_SHOWN)
        if names:
            yield reason(what=[what for name, what in _PROCEDURE.items() if name in names])

    return words


def _not_planned(_: Sequence[Reason], checked: Checked) -> Iterator[Reason]:
    who = "The dealer" if checked.live else "Real play"
    if checked.suites:
        text = "{who} in situations beyond those that were planned: they were tried on the software alone."
        yield gap("dealer-unseen", text, who=who)
    else:
        yield gap("not-planned", "Situations beyond those that the planned shoe had room for.")


_NO_TIMES = "Late bets and the order of the dealer's steps: no log has the times of events."
_OTHER_LOGS = "ledger-other-balances ledger-other-rounds"
_PROCEDURE_IN_PART = (
    "procedure-no-shoe-id procedure-no-dealer-id procedure-not-first procedure-burn-unknown "
    "procedure-new-shoe procedure-out-of-order procedure-short-count procedure-no-cut-card"
)

RULES = (
    _gap("engine-only"),
    _gap("emulator", "Any real shoe: this was an emulator.", of="reader"),
    _gap(
        "answers-piped",
        "That a person tried the checklist's items: its answers came from a file or a program.",
    ),
    _gap("plan-cut-short"),
    _gap("judged-in-part causes-from-first-rounds", "Further defects, which those that were found may hide."),
    _gap("no-money", _no_money),
    _gap(
        "no-decisions",
        "What the players chose in {count:round}, whose log has no decisions: a hit that was paid as a "
        "double would not show.",
    ),
    _gap("no-added-stakes"),
    _gap("side-bets", _uncovered_wagers),
    _gap("bets-behind", _uncovered_wagers),
    _gap("clauses-untried clauses-unseen", closed=_in_a_job),
    _gap("no-shoe", closed=lambda c: c.witnessed or not c.live),
    _gap(
        "operator-only",
        "The cards and the money: there is only the operator's word for them.",
        lambda c: c.money,
    ),
    _gap("typed-rounds", closed=lambda c: without(c.logs, "typed-rounds")),
    _gap("round-number-gaps", "Rounds that may be missing from the log, at {count:gap} in their numbers."),
    _gap("window", "Play outside the part of the records that the tester chose."),
    _gap("outside-tags", "Scenarios that the tester chose to leave out.", lambda c: c.whole_suite),
    _gap("ruled-out", "The rulebook's own rule, where the game was judged by one that departs from it."),
    _gap("betting-unmapped", "The placing of bets: no clause of the rulebook is known to cover it."),
    _gap("other-wagers", "Side bets and bets behind.", lambda c: c.side_bets and c.bets_behind),
    _gap("no-side-bets", "Side bets: the table's software could not be given any.", lambda c: c.side_bets),
    _gap(
        "no-bets-behind", "Bets behind: the table's software could not be given any.", lambda c: c.bets_behind
    ),
    _gap("lines-unseen", _lines_unseen),
    _gap(
        "no-wallet",
        "Players' balances: the table's software could not be given bets to place.",
        lambda c: without(c.suites, "no-wallet"),
    ),
    _gap("checks-deferred", closed=_in_a_job),
    _gap("events", _events),
    _gap("resettled", "The reasons for {count:resettlement}."),
    _gap("not-planned", _not_planned),
    _gap(
        "short-set",
        "Refusals and betting steps beyond those that the operator tried.",
        lambda c: c.whole_suite,
    ),
    _gap("timed-out", "What the table decides for a player who runs out of time: the rules do not say."),
    _gap(
        "no-time-outs",
        "What a time-out decides: the table's software could not be made to time a player out.",
        lambda c: without(c.suites, "no-time-outs"),
    ),
    _gap("no-identity", of="reader", closed=lambda c: c.known_order),
    _gap("other-suits"),
    _gap("capture-gaps", "Whatever left the shoe during {count:gap} in its record."),
    _gap("noise", "Whether garbled messages from the shoe hid a card, in {count:place}."),
    _gap("shoe-restarts", "Whether a card passed during {count:restart} of the shoe."),
    _gap("shoe-alarms", "The cause of {count:alarm} from the shoe."),
    _gap("burns-not-read", "The value of {count:burned card} that the shoe could not read."),
    _gap("few-alarms", "The cause of {count:alarm} in the reader's test.", of="reader"),
    _gap("frames-resent noise", "The cause of garbled messages in the reader's test.", of="reader"),
    _gap("overdraws burns stray-cards resend-doubles deck-looked-at no-suits", of="reader"),
    _gap(
        "not-applicable outside-tags clauses-untried",
        "Some of the requirements for the reader's firmware.",
        lambda c: without(c.firmware, "not-applicable", "outside-tags", "clauses-untried"),
        of="reader",
    ),
    _gap(
        _NOT_SHOWN,
        _procedure(gap(_NOT_SHOWN, "House procedure that no record shows: {what}."), unless_shown=True),
    ),
    _gap(
        _PROCEDURE_IN_PART,
        _procedure(gap("procedure-in-part", "House procedure, where the log shows too little: {what}.")),
    ),
    _gap("no-decision-times", "Whether players had their full time to decide, in {count:round}."),
    _gap("timeline-lacks", closed=lambda c: without(c.timed, "timeline-lacks")),
    _gap(
        "ledger-no-balances", "The player's balance after {count:transaction}: the ledger does not give it."
    ),
    _gap("ledger-totals", "Whose each transaction was in {count:round}: only the totals were compared."),
    _gap(_OTHER_LOGS, "Transactions and balances of rounds that the ledger has beyond the log."),
    _gap("shoe-id-reused", "Whether the shoe was changed where its name came round again."),
    _gap(
        "any-ten",
        "Which ten-value card was which: they were taken as one.",
        lambda c: without(c.logs, "any-ten"),
    ),
    _gap(
        "no-suits no-suits-in-records", "The suits of cards, where the shoe or the table's records give none."
    ),
    _gap("mapping"),
    _gap("unknown-keys unread-parts", "Parts of the log that lie outside the rounds' cards, play and money."),
    _gap("passed-over", "Parts of the laboratory's own scenarios that no run acts on."),
    _gap("returns-assume", "The returns under other readings of what the rules leave open."),
    _gap("no-proof no-log", of="statistics"),
    _gap("few-side-bets small-groups unknown-side-bet side-bet-needs-suits no-return", of="statistics"),
    _gap(
        "no-pack",
        "Each card against what was left of its pack, for {count:card} of no known shoe.",
        of="statistics",
    ),
    _gap("no-suits-in-records any-ten side-bets-unscored", of="statistics"),
    _routine("software-only", closed=lambda c: c.requires("dealer") or c.logs or (c.job and not c.live)),
    _routine("unseen-in-a-log", closed=lambda c: c.offers or c.requires("refusals")),
    _routine("same-reader", closed=lambda c: c.known_order or c.requires("reader")),
    _routine(
        "no-sessions requests-unsent",
        "Players' balances over long sessions, and requests sent at every stage of a round.",
        lambda c: without(c.suites, "no-sessions", "requests-unsent", "no-wallet"),
    ),
    _routine(
        "no-disconnect",
        "A player who is disconnected in mid-round.",
        lambda c: without(c.suites, "no-disconnect", "no-wallet"),
    ),
    _routine(
        "no-transfer",
        "Money moved into or out of a wallet in mid-round.",
        lambda c: without(c.suites, "no-transfer", "no-wallet"),
    ),
    _routine(
        "no-shoe-id",
        "Whether a shoe gave more copies of a card than the pack holds: the log does not name its shoes.",
        lambda c: without(c.logs, "no-shoe-id"),
    ),
    _routine("checks-observed", closed=_in_a_job),
    _routine("free-suits", closed=lambda c: without(c.shoe_tests, "no-identity", "no-suits")),
    _routine("returns-approximated returns-at-stake returns-first-round returns-unrounded"),
    _routine("no-timeline", _NO_TIMES, lambda c: c.timed),
    _routine("procedure-scenarios", _NO_TIMES, lambda c: c.timed or not c.live),
    _routine(
        "procedure-not-set",
        _procedure(routine("procedure-not-set", "House procedure for which no rule was given: {what}.")),
    ),
    _routine("time-allowed", "Whether the table waited long enough before it timed out {count:hand}."),
    _routine("limits-assumed", "The limits on bets: nobody has stated them.", _in_a_job),
    _routine("no-maximum", "The largest bet: the rules set none."),
    _routine(
        "refusals-only",
        "Draws and payments in the rounds where the operator only tried a refusal.",
        lambda c: c.money,
    ),
    _routine(
        "no-firmware",
        "The reader's burn mode, alarms, restarts and fast draws.",
        lambda c: c.firmware,
        of="reader",
    ),
    _routine(
        "speed-and-rate", "The reader's error rate over many cards.", lambda c: c.shoe_tests, of="reader"
    ),
    _routine("not-an-audit", closed=lambda c: c.logs, of="statistics"),
    _routine("side-by-side", "Whether the log and the shoe agree.", lambda c: c.witnessed, of="statistics"),
    _routine("not-counted before-a-face", closed=_in_a_job, of="statistics"),
    _routine("ledger", "Money that the wallet's ledger does not list."),
    _routine("ledger-retries", "Why the ledger repeats {count:row} exactly."),
    _routine("session-limits", "Very long sessions, very large balances, and requests at the same moment."),
    _routine(
        "joined-late unfinished unfinished-record cards-at-edge",
        "The rounds that were in play when watching began or ended.",
    ),
    _routine("harmless-noise shoe-notices", "Messages from the shoe that were about no card."),
    _routine("engine-scenarios topics-unmapped", "Matters on which the rulebook has no clause."),
    # These are about other games, or about other ways to try what was tried.
    _routine("other-values stakes-moved chose-otherwise like-cards", _no_gap),
)
