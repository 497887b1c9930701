"""The steps of side bets and bets behind: placing them, and checking what they return."""

from shoecert_engine import Bet, InputError, Round
from shoecert_engine.errors import did_you_mean
from shoecert_engine.hands import DOUBLE, FOLLOWS_ALL, SPLIT, Backing, Seat, SideStake
from shoecert_engine.money import EXACT, format_amount, parse_amount
from shoecert_engine.side_bets import SideBet

from . import words
from .draft import Moment, Untrue
from .play_checks import net_words, verify_nets
from .play_steps import currency_of
from .state import State

FOLLOWING = {"doubles and splits": FOLLOWS_ALL, "doubles": (DOUBLE,), "splits": (SPLIT,), "nothing": ()}


def _main_bet(state: State, seat: str) -> Bet:
    if state.has_players:
        raise InputError("a betting scenario has no side bets or bets behind: use 'seat N stakes'")
    if int(seat) not in state.draft.bets:
        raise InputError(f"seat {seat} has no bet in this round: put 'seat {seat} stakes 10' first")
    return state.draft.bets[int(seat)][0]


def _amend(state: State, bet: Bet) -> None:
    state.draft.bets[bet.seat] = bet, state.draft.bets[bet.seat][1]


def defined(state: State, name: str) -> SideBet:
    names = [each.name for each in state.rules.side_bets]
    state.needs(bool(names), f'the side bet "{name}"')
    if (found := state.rules.side_bet(name)) is None:
        raise InputError(f"this game has no side bet {name[:60]!r}{did_you_mean(name, names)}")
    return found


def side_bet(state: State, seat: str, stake: str, name: str) -> None:
    bet, name = _main_bet(state, seat), defined(state, name).name
    if (bet.seat, name) in state.draft.side_bets:
        raise InputError(f"seat {seat} has this side bet already")
    state.draft.side_bets[bet.seat, name] = state.step
    _amend(state, bet._replace(side_bets=(*bet.side_bets, SideStake(name, parse_amount(stake)))))


def behind(
    state: State,
    player: str,
    stake: str,
    currency: str | None,
    seat: str,
    following: str | None,
    insures: str | None,
) -> None:
    bet = _main_bet(state, seat)
    state.needs(
        state.rules.bet_behind != "unchecked", "bet_behind to be follows or chooses, and it is unchecked"
    )
    if any(each.player == player for each in bet.behind):
        raise InputError(f"{player} has a bet behind seat {seat} already")
    follows = FOLLOWING[following] if following else FOLLOWS_ALL
    backing = Backing(parse_amount(stake), follows, bool(insures), player, currency_of(state, currency))
    _amend(state, bet._replace(behind=(*bet.behind, backing)))


def side_bet_settled(state: State, seat: str, result: str, amount: str | None, name: str) -> None:
    expected, bet = words.net(result, amount), defined(state, name)

    def verify(round_: Round) -> None:
        played = round_.seat(int(seat))
        wager = next((each for each in played.side_bets if each.bet.name == bet.name), None)
        if wager is None:
            raise Untrue(f"seat {seat} has no stake on this side bet")
        assert wager.line, "stacking has refused cards that settle no line"
        if (net := EXACT.subtract(wager.returned, wager.stake)) != expected:
            cards = " ".join(bet.cards_of(played.opening, round_.deal.dealer.cards))
            met = f'the line "{wager.line.name}" ({wager.line.odds})' if wager.line.pays else "no line"
            raise Untrue(f"the side bet {net_words(net)}: {cards} meet {met}")

    state.expect(Moment.END, verify, int(seat))


def behind_settled(
    state: State, player: str, result: str, amount: str | None, seat: str, part: str | None
) -> None:
    expected = words.net(result, amount)

    def verify(round_: Round) -> None:
        verify_nets(
            round_, _backer(round_, seat, player), player, None, part or "the hands", result, expected
        )

    state.expect(Moment.END, verify, int(seat))


def uninsured(state: State, player: str, seat: str) -> None:
    def verify(round_: Round) -> None:
        if (stake := _backer(round_, seat, player).insured) is not None:
            raise Untrue(f"{player} has {format_amount(stake)} on insurance")

    state.expect(Moment.END, verify, int(seat))


def _backer(round_: Round, seat: str, player: str) -> Seat:
    for _, backer in round_.seat(int(seat)).backers:
        if backer.player == player:
            return backer
    raise Untrue(f"{player} has no bet behind seat {seat}")
