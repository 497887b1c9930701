"""The vocabulary of scenarios: one table of step forms, for running, lint and the manual."""

from functools import lru_cache, partial

from shoecert.scenarios.scenario import Scenario

from ..scenario import Form, find_form
from . import (
    attempts,
    betting_checks,
    betting_steps,
    definitions,
    other_wagers,
    play_checks,
    play_steps,
    procedure,
)
from .betting_words import ATTEMPT, NAME, NAMES, SEAT_NAME, SEAT_NAMES, SUM
from .words import ACTION, AMOUNT, CARD, CARDS, HAND, RESULT, SEAT, SIDE_BET, STAKE

PLAY_FORMS: tuple[Form, ...] = (
    Form(
        "Given",
        r"the setting (?P<name>\S+) is (?P<values>.+)",
        "the setting peek is ace or ace-and-ten",
        "Under any other value the scenario is not applicable. Also `is not any` and `is 3 or more`.",
        play_steps.setting,
    ),
    Form(
        "Given",
        rf"{SEAT}(?:, held by (?P<player>\w+),)? stakes {STAKE}(?: and is dealt (?P<cards>{CARDS}))?",
        "seat 1 stakes 10 and is dealt A 8",
        "A bet and its two cards. `seat 1, held by Ann, stakes 10` names the player. "
        "In an @engine scenario a stake may have a currency, as in `stakes 1001 JPY`.",
        play_steps.bet,
    ),
    Form(
        "Given",
        rf"{SEAT} bets (?P<stake>{AMOUNT}) on {SIDE_BET}",
        'seat 1 bets 5 on the side bet "21+3"',
        "One of the profile's side bets, after the seat's own stake. The cards must have the suits that settle it.",
        other_wagers.side_bet,
    ),
    Form(
        "Given",
        rf"(?P<player>\w+) bets {STAKE} behind {SEAT}"
        rf"(?:, following (?P<following>{'|'.join(other_wagers.FOLLOWING)}))?(?P<insures>,? and insures)?",
        "Bob bets 20 behind seat 1, following doubles and insures",
        "A bet behind, after the seat's own stake. Also `following splits` and `following nothing`. "
        "Without `following` the backer follows both. `and insures` is optional.",
        other_wagers.behind,
    ),
    Form(
        "Given",
        rf"the game includes {SIDE_BET}",
        'the game includes the side bet "21+3"',
        "In an @engine scenario, a side bet that shoecert ships takes the place of the profile's.",
        definitions.include,
    ),
    Form(
        "Given",
        rf"{SIDE_BET} on (?P<cards>seat|seat\+up|dealer) pays (?P<pays>\S+)(?: if (?P<conditions>.+))?",
        'the side bet "Red" on seat pays 3:1 if same_suit = true, suit = "H"',
        "In an @engine scenario, the next line of a side bet of its own. Conditions are written as in a profile.",
        definitions.line,
    ),
    Form(
        "Given",
        rf"the dealer shows (?P<up>{CARD}) over a hidden (?P<hidden>{CARD})",
        "the dealer shows 9 over a hidden 7",
        "The up card and the hole card.",
        play_steps.dealer_shows,
    ),
    Form(
        "Given",
        rf"the dealer would draw (?P<cards>{CARDS})",
        "the dealer would draw 5",
        "Draws that only some readings take. The dealer takes all of them or none.",
        play_steps.dealer_would_draw,
    ),
    Form(
        "Given",
        rf"the shoe holds (?P<cards>{CARDS})",
        "the shoe holds T 9 8 7 5",
        "The round's cards from the top. Other steps may then leave their cards out.",
        play_steps.shoe,
    ),
    Form(
        "When",
        play_steps.DECISION,
        "seat 1 splits and draws K and 5",
        "A decision: `hits`, `doubles` or `splits` with the cards drawn, `stands`, `stands if asked`, "
        "`surrenders`, `declines to surrender`, `takes insurance`, `declines insurance`, `takes even money` or "
        "`declines even money`. `keeps hitting and draws 2 3 4` is one hit for each card. "
        "`times out` leaves the hand to the table, with `and draws 4 K` for the cards that it takes.",
        play_steps.decide,
    ),
    Form(
        "When",
        r"the next round begins",
        "the next round begins",
        "Ends one round of the scenario and starts another.",
        play_steps.next_round,
    ),
    Form(
        "Then",
        rf"{HAND} is (?P<how>offered only|offered|not offered) (?P<actions>[a-z, -]+)",
        "seat 1 is offered hit and stand",
        "These are among the offers. Also `is offered only` and `is not offered`.",
        play_checks.offered,
    ),
    Form(
        "Then",
        rf"{HAND} is asked nothing more",
        "seat 1 is asked nothing more",
        "The seat, or the hand, has no further turn.",
        play_checks.asked_nothing,
    ),
    Form(
        "Then",
        rf"{HAND} tries to {ACTION}(?P<out_of_turn> out of turn)? and is refused",
        "seat 1 tries to split and is refused",
        "An attempt that changes nothing. `tries to hit out of turn` makes it during another seat's turn.",
        play_checks.refused,
    ),
    Form(
        "Then",
        rf"it is the turn of {HAND}",
        "it is the turn of seat 2",
        "Who is asked next, once exactly the decisions above are made.",
        play_checks.whose_turn,
    ),
    Form(
        "Then",
        rf"(?:{HAND}|the dealer) (?:holds (?P<cards>{CARDS})"
        r"|totals (?:(?P<softness>soft|hard) )?(?P<total>[0-9]{1,2})"
        r"|has (?P<standing>blackjack|no blackjack|bust|timed out|not timed out))",
        "seat 1 totals soft 17",
        "A seat's hand at this point, or the dealer's at the end. "
        "Also `holds A 6`, `has blackjack`, `has no blackjack`, `has bust`, `has timed out` and `has not timed out`.",
        play_checks.holds,
    ),
    Form(
        "Then",
        rf"{HAND} has (?P<amount>{AMOUNT}) at stake(?P<insurance> on insurance)?",
        "seat 1 has 20 at stake",
        "All that the seat has staked so far, or one hand's stake. Also `at stake on insurance`.",
        play_checks.staked,
    ),
    Form(
        "Then",
        rf"the dealer draws (?:nothing|(?P<cards>{CARDS}))"
        r"(?:,? (?:and|then) (?P<end>stands|busts)(?: (?:on|with) (?P<total>[0-9]{1,2}))?|(?<=nothing))",
        "the dealer draws 2 and 5 and stands on 19",
        "Names the draws and checks them. Also `and busts` and `draws nothing`. The total is optional.",
        play_checks.dealer_draws,
    ),
    Form(
        "Then",
        rf"{HAND} {RESULT}(?: on (?P<part>each hand|insurance))?",
        "seat 1 wins 10 on each hand",
        "Net result: `wins`, `loses`, `pushes` or `breaks even`. It is the whole seat's, insurance included, "
        "unless a hand, `on each hand` or `on insurance` is named. Side bets are no part of it.",
        play_checks.settled,
    ),
    Form(
        "Then",
        rf"{SEAT} {RESULT} on {SIDE_BET}",
        'seat 1 wins 25 on the side bet "21+3"',
        "The side bet's net result. Also `loses 5` and `pushes`.",
        other_wagers.side_bet_settled,
    ),
    Form(
        "Then",
        rf"(?P<player>\w+) {RESULT} behind {SEAT}(?: on (?P<part>each hand|insurance))?",
        "Bob wins 20 behind seat 1",
        "The backer's net result on the hands. Also `loses`, `pushes` and `breaks even`, and "
        "`on each hand` or `on insurance` at the end.",
        other_wagers.behind_settled,
    ),
    Form(
        "Then",
        rf"(?P<player>\w+) has no insurance behind {SEAT}",
        "Bob has no insurance behind seat 1",
        "The backer did not insure, or had no insurance to take.",
        other_wagers.uninsured,
    ),
    Form(
        "Then",
        rf"the cards leave the shoe in the order (?P<cards>{CARDS})",
        "the cards leave the shoe in the order T 9 8 7 5",
        "Every card of the round, as drawn.",
        play_checks.draw_order,
    ),
)

_RESULT = rf"(?:{SEAT_NAME}|every seat) (?:wins|loses|pushes)"

BETTING_FORMS: tuple[Form, ...] = (
    Form(
        "Given",
        rf"(?P<players>{NAMES}) (?:has|each have) a balance of (?P<amount>{SUM})",
        "Ann has a balance of 20 minimums",
        "A player beside an empty table, with betting open. Also `Ann and Bob each have`.",
        betting_steps.balance,
    ),
    Form(
        "Given",
        r"the table has a timer|the idle limit is over (?P<rounds>[0-9]{1,3}) rounds?",
        "the table has a timer",
        "Otherwise the scenario is not applicable. Also `the idle limit is over 1 round`.",
        betting_steps.needs,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) (?P<verb>sits at|leaves) (?P<seats>{SEAT_NAMES})",
        "Ann sits at seats 3, 1 and 2",
        "Takes the seats in that order. Also `sits at seat 3` and `leaves seat 3`.",
        betting_steps.seats,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) (?:(?P<verb>bets|puts a chip of) (?P<amount>{SUM}) on (?P<seats>{SEAT_NAMES})"
        rf"|lowers (?P<lowered>{SEAT_NAME}) by (?P<by>{SUM}))",
        "Ann bets 30 on seat 3",
        "Adds this much, in the table's chips. `puts a chip of 25 on seat 3` is exactly one chip. "
        "Also `lowers seat 1 by 5`.",
        betting_steps.bet,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) (?P<verb>{'|'.join(betting_steps.BUTTONS)})",
        "Ann confirms",
        "Also `undoes`, `cancels` and `repeats`.",
        betting_steps.press,
    ),
    Form(
        "When",
        r"(?P<seconds>[0-9]{1,4}) seconds? remains?|the time runs out",
        "11 seconds remain",
        "Waits until then, and is not applicable if the timer is shorter. Also `the time runs out`.",
        betting_steps.wait,
    ),
    Form(
        "When",
        r"(?P<seconds>[0-9]{1,7}) seconds? pass(?:es)?",
        "5 seconds pass",
        "Lets this time go by, in any phase and at any table.",
        betting_steps.pass_time,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) (?P<verb>disconnects|reconnects)",
        "Ann disconnects",
        "Also `reconnects`. It needs the capability `disconnect`.",
        betting_steps.connection,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) (?P<verb>deposits|withdraws) (?P<amount>{SUM})",
        "Ann withdraws 90",
        "Money moved from outside the table, which a table may refuse. Also `deposits`. "
        "It needs the capability `transfer`.",
        betting_steps.transfer,
    ),
    Form(
        "When",
        rf"the dealer deals from a shoe of (?P<cards>{CARDS})",
        "the dealer deals from a shoe of T 9 8 7",
        "Deals these cards from the top. Each later step then takes effect at once and names no card, "
        "and the round may be left unfinished.",
        betting_steps.deal_from,
    ),
    Form(
        "When",
        r"the round is dealt",
        "the round is dealt",
        "Closes betting and deals to the bets that play. Steps of play then give its cards and decisions.",
        betting_steps.deal,
    ),
    Form(
        "Given",
        rf"{SEAT} is dealt (?P<cards>{CARDS})",
        "seat 3 is dealt T 9",
        "A seat's two cards in the round just dealt.",
        betting_steps.dealt,
    ),
    Form(
        "When",
        rf"a round is played(?P<results>(?:(?:,| and) {_RESULT})*)",
        "a round is played and seat 3 loses",
        "A whole round in which every seat stands. A seat `wins`, `loses` or, if not named, `pushes`. "
        "Also `every seat loses`.",
        betting_steps.play,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) (?P<result>wins|loses|pushes) a bet of (?P<amount>{SUM}) on (?P<seat>{SEAT_NAME})"
        r" in (?P<count>[0-9]{1,3}) rounds? running",
        "Ann wins a bet of 5 on seat 1 in 50 rounds running",
        "In each the player bets, confirms and stands, and betting opens after it. Also `loses` and `pushes`.",
        betting_steps.play_many,
    ),
    Form(
        "When",
        rf"(?P<player>{NAME}) plays the same hand on (?P<seat>{SEAT_NAME}) against the hole cards (?P<cards>{CARDS})",
        "Ann plays the same hand on seat 1 against the hole cards KC 7D",
        "A round for each, in which the player bets the minimum, hits once against an ace, and stands. "
        "A table's replies must not differ with the hole card.",
        betting_steps.play_over_hole_cards,
    ),
    Form(
        "When",
        r"betting opens",
        "betting opens",
        "Ends the round and opens betting for the next.",
        betting_steps.open_betting,
    ),
    Form(
        "When",
        r"nobody bets for (?:(?P<count>[0-9]{1,3}) rounds?|(?P<short>one round less than )?the idle limit)",
        "nobody bets for the idle limit",
        "Rounds go by untouched, and betting opens after each. "
        "Also `for one round less than the idle limit` and `for 2 rounds`.",
        betting_steps.idle,
    ),
    Form(
        "Then",
        rf"(?:{ATTEMPT}) and is refused",
        "Ann tries to sit at seat 8 and is refused",
        "Also `leave seat 1`, `put a chip of 5 on seat 1`, `lower seat 1 by 5`, `bet on seat 1` "
        "(the table's smallest chip, or else the minimum), `confirm`, `undo`, `cancel`, `repeat`, "
        "`deposit 5`, `withdraw 5`, `disconnect` and `reconnect`. A chip may be negative, and `a stranger` is "
        "a player whom the table does not know. `the dealer tries to` takes `deal` or `open betting`.",
        attempts.refused,
    ),
    Form(
        "When",
        ATTEMPT,
        "Ann tries to confirm",
        "Any of those attempts, where a sound table may accept it or refuse it.",
        attempts.tried,
    ),
    Form(
        "When",
        rf"seat (?P<seat>-?[0-9]{{1,2}}) tries to {ACTION}",
        "seat 1 tries to double",
        "The same for a decision, in a round that is dealt from a shoe.",
        attempts.decision,
    ),
    Form(
        "Then",
        rf"(?P<seats>{SEAT_NAMES}) (?:is|are) (?:free|held by (?P<player>{NAME})"
        r"(?: as (?P<role>the main seat|an extra seat|extra seats))?)",
        "seat 3 is held by Ann as the main seat",
        "The role is optional. Also `as an extra seat`, `seats 1 and 2 are held by Ann` and `is free`.",
        betting_checks.holder,
    ),
    Form(
        "Then",
        rf"(?P<seats>{SEAT_NAMES}) (?:has|have) (?:no bet|an? (?P<standing>confirmed |unconfirmed )?"
        rf"bet of (?P<amount>{SUM}))",
        "seat 3 has a confirmed bet of 30",
        "The opening bet. Also `an unconfirmed bet of`, `a bet of` and `no bet`.",
        betting_checks.bet,
    ),
    Form(
        "Then",
        rf"the balance of (?P<player>{NAME}) is (?P<amount>{SUM})",
        "the balance of Ann is 70",
        "Stakes leave it at the deal, and returns come when the round is settled.",
        betting_checks.balance,
    ),
    Form(
        "Then",
        rf"(?P<player>{NAME}) is (?P<negated>not )?warned",
        "Ann is warned",
        "The player's latest seat came with the warning for an extra seat. Also `is not warned`.",
        betting_checks.warned,
    ),
    Form(
        "Then",
        rf"only (?P<seats>{SEAT_NAMES}) plays?|no seat plays",
        "only seats 1 and 3 play",
        "The seats dealt to in this round. Also `no seat plays`.",
        betting_checks.playing,
    ),
    Form(
        "Then",
        r"betting is (?:(?P<closed>closed)|open(?: with (?P<left>the full time|[0-9]{1,4} seconds?) left)?)",
        "betting is open with 10 seconds left",
        "The time is optional. Also `with the full time left` and `betting is closed`, which shows no time.",
        betting_checks.betting,
    ),
)

PROCEDURE_FORMS: tuple[Form, ...] = (
    Form(
        "Given",
        r"the house sets (?P<name>\S+) to (?P<value>\S+)",
        "the house sets burn_new_shoe to 1",
        "In an @engine scenario, this value takes the place of the profile's.",
        procedure.house_sets,
    ),
    Form(
        "When",
        rf"the log has (?:(?P<part>{AMOUNT}) of )?(?P<event>{procedure.EVENT}) "
        rf"(?P<when>before|after|at the same time as) (?P<other>{procedure.EVENT})",
        "the log has the 5H before the hit of seat 1",
        "Moves one event of the round's log to just `before`, just `after` or `at the same time as` another. "
        "An event is a card, a decision, `the bet of seat 1`, `the close of betting`, `the first card`, "
        "`the dealer's first card` or `the reveal`. `5 of the bet of seat 1` moves only that chip.",
        procedure.timed,
    ),
    Form(
        "When",
        rf"the log has {SEAT} timed out after (?P<seconds>[0-9]{{1,4}}(?:\.[0-9]{{1,3}})?) seconds?",
        "the log has seat 1 timed out after 9.5 seconds",
        "The time from the event before it. Otherwise the table waits as long as the house asks.",
        procedure.timed_out,
    ),
    Form(
        "When",
        r"(?:(?P<changed>the shoe|the dealer|the shoe and the dealer) (?:is|are) changed and )?"
        r"(?P<count>no|[0-9]{1,3}) cards? (?:is|are) burned",
        "the shoe is changed and 1 card is burned",
        "Before this round. Also `the dealer is changed`, `the shoe and the dealer are changed`, "
        "`no card is burned`, and a burn with no change.",
        procedure.burned,
    ),
    Form(
        "When",
        r"the cut card comes out",
        "the cut card comes out",
        "In this round, after its first card.",
        procedure.cut_card,
    ),
    Form(
        "Then",
        rf"the audit finds (?:no breach|(?P<breach>{'|'.join(procedure.BREACHES)}))",
        "the audit finds a card before its decision",
        "In an @engine scenario, ends the round and audits the log. The last round has this breach and nothing "
        f"else is wrong. It is one of {', '.join(f'`{each}`' for each in procedure.BREACHES)}, or `no breach`.",
        procedure.audit_finds,
    ),
)

FORMS = PLAY_FORMS + BETTING_FORMS + PROCEDURE_FORMS


match = lru_cache(maxsize=8192)(partial(find_form, FORMS))


def side_bets_checked(scenario: Scenario) -> list[str]:
    """The names that its Then steps give."""
    matches = filter(None, (match(step.text) for step in scenario.steps))
    return [found["name"] for form, found in matches if form.run is other_wagers.side_bet_settled]


def settings_asked(scenario: Scenario) -> set[str]:
    """The settings that its `the setting` and `the house sets` steps name."""
    matches = filter(None, (match(step.text) for step in scenario.steps))
    return {
        found["name"] for form, found in matches if form.run in (play_steps.setting, procedure.house_sets)
    }
