"""A profile's side bets, each with its lines and its exact return."""

from rich.console import Console

from shoecert.core.profile import Profile
from shoecert.core.side_bet_returns import side_bet_returns
from shoecert.report.phrases import chance

from .console import heading, say, table


def show_paytables(out: Console, profile: Profile) -> None:
    returns = side_bet_returns(profile)
    for bet in profile.side_bets:
        exact = returns[bet.name]
        heading(out, f"Side bet {bet.name}: return to player {exact.rtp_percent:.4f}%")
        names = f" Also called {', '.join(bet.also_called)}." * bool(bet.also_called)
        say(out, f"On {bet.on}{f' ({bet.clause})' if bet.clause else ''}.{names}", "dim", 2)
        rows = [(line.name, line.pays, chance(exact.lines[line.name]), line.when) for line in bet.lines]
        table(out, ("line", "pays", "chance", "when"), rows)
