@engine @betting
Feature: Choices of the reference engine

  No clause settles these. The values are those of "How the reference engine bets" and of the
  requests in docs/table-protocol.md.

  Rule: How the reference engine runs a round of betting

    Background:
      Given the table has a timer
      And Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 2

    @seats
    Scenario: A lone seat is left in the last second, and its chips go with it
      When Ann bets 2 minimums on seat 2
      And 1 second remains
      And Ann leaves seat 2
      Then seat 2 is free
      And the balance of Ann is 20 minimums
      When Ann sits at seat 2
      Then seat 2 has no bet
      And Ann tries to undo and is refused

    @own-seat
    Scenario: A main seat's bet is not lowered
      When Ann bets 3 minimums on seat 2
      Then Ann tries to lower seat 2 by the minimum and is refused
      And seat 2 has a bet of 3 minimums

    @chips
    Scenario: A chip of nothing is refused, and so is a seat that the player holds already
      Then Ann tries to put a chip of 0 on seat 2 and is refused
      And Ann tries to sit at seat 2 and is refused

    @own-seat
    Scenario: With no bet there is nothing to confirm, repeat or take back
      Then Ann tries to confirm and is refused
      And Ann tries to repeat and is refused
      And Ann tries to undo and is refused
      And Ann tries to cancel and is refused

    @own-seat
    Scenario: Cancelled chips are not taken back twice
      When Ann bets 2 minimums on seat 2
      And Ann cancels
      Then Ann tries to undo and is refused
      And Ann tries to cancel and is refused
      And seat 2 has no bet

    @own-seat
    Scenario: The last round's chips are not taken back
      When Ann bets 2 minimums on seat 2
      And the time runs out
      And the round is dealt
      And betting opens
      Then Ann tries to undo and is refused
      And Ann tries to cancel and is refused

    @own-seat
    Scenario: A bet can be repeated after a round is sat out
      Given the idle limit is over 1 round
      When Ann wins a bet of 2 minimums on seat 2 in 1 round running
      And nobody bets for 1 round
      And Ann repeats
      Then seat 2 has a bet of 2 minimums

    @own-seat
    Scenario: A repeated bet replaces the chips on the seat, and comes off as one chip
      When Ann bets the minimum on seat 2
      And Ann bets 2 minimums on seat 2
      And Ann confirms
      And a round is played
      And betting opens
      And Ann bets the minimum on seat 2
      And Ann repeats
      Then seat 2 has a bet of 3 minimums
      When Ann undoes
      Then seat 2 has no bet
      And Ann tries to undo and is refused

    @confirm
    Scenario: A confirmed bet is fixed, though time is left
      When Ann bets 2 minimums on seat 2
      And Ann confirms
      Then betting is open with the full time left
      And Ann tries to bet on seat 2 and is refused
      And Ann tries to undo and is refused
      And Ann tries to cancel and is refused
      And Ann tries to leave seat 2 and is refused
      And seat 2 has a confirmed bet of 2 minimums

    @confirm
    Scenario: A bet is shown as confirmed during betting, and shown at all until it is settled
      When Ann bets 2 minimums on seat 2
      And Ann confirms
      And the time runs out
      Then seat 2 has an unconfirmed bet of 2 minimums
      When the round is dealt
      And seat 2 is dealt T 9
      And the dealer shows 8 over a hidden T
      Then seat 2 has an unconfirmed bet of 2 minimums
      When seat 2 stands
      Then seat 2 has no bet

    @round-running
    Scenario: Betting opens only after a round is settled
      Then the dealer tries to open betting and is refused
      When Ann bets 2 minimums on seat 2
      And Ann confirms
      And the time runs out
      Then the dealer tries to open betting and is refused
      When the round is dealt
      And seat 2 is dealt T 9
      And the dealer shows 8 over a hidden T
      Then the dealer tries to open betting and is refused
      When seat 2 stands
      And betting opens
      Then betting is open with the full time left
      And the balance of Ann is 22 minimums

    @round-running
    Scenario: A bet is dealt to once
      When Ann bets 2 minimums on seat 2
      And Ann confirms
      And the round is dealt
      And seat 2 is dealt T 9
      And the dealer shows 8 over a hidden T
      Then the dealer tries to deal and is refused
      When seat 2 stands
      Then the dealer tries to deal and is refused
      And the balance of Ann is 22 minimums

  Rule: How the reference engine treats a player's several seats

    Background:
      Given the table has a timer
      And the setting seats_per_player is 2 or more
      And Ann has a balance of 20 minimums
      When Ann sits at seats 4 and 2

    @main-seat
    Scenario: The main seat is left last
      Then Ann tries to leave seat 4 and is refused
      When Ann leaves seat 2
      And Ann leaves seat 4
      Then seats 2 and 4 are free

    @extra-seat-balance
    Scenario: The minimum is kept back for an empty main seat
      Given the setting seats_per_player is 3 or more
      When Ann bets 18 minimums on seat 2
      Then Ann tries to sit at seat 6 and is refused

    @extra-seat-bet
    Scenario: An extra seat is not lowered by nothing
      When Ann bets the minimum on seat 2
      Then Ann tries to lower seat 2 by 0 and is refused
      And seat 2 has a bet of 2 minimums

    @confirm-all
    Scenario: One bet under the minimum stops the confirmation of all
      When Ann puts a chip of the minimum less 0.01 on seat 4
      Then Ann tries to confirm and is refused
      And seat 2 has an unconfirmed bet of the minimum
      When Ann puts a chip of 0.01 on seat 4
      And Ann confirms
      Then seats 2 and 4 have a confirmed bet of the minimum

    @confirm-all
    Scenario: An extra seat is confirmed beside an empty main seat
      When Ann confirms
      Then seat 2 has a confirmed bet of the minimum
      And seat 4 has no bet
      When a round is played
      Then only seat 2 plays

    @confirm-all
    Scenario: A seat taken after confirming needs a confirmation of its own
      Given the setting seats_per_player is 3 or more
      When Ann bets the minimum on seats 4 and 2
      And Ann confirms
      Then Ann tries to lower seat 2 by the minimum and is refused
      And Ann tries to leave seat 2 and is refused
      When Ann sits at seat 6
      And Ann bets 2 minimums on seat 6
      Then seat 6 has an unconfirmed bet of 3 minimums
      And seat 2 has a confirmed bet of 2 minimums
      When Ann confirms
      Then seat 6 has a confirmed bet of 3 minimums

  @hand-bets
  Rule: How the reference engine takes chips back where there is no timer

    Background:
      Given the setting betting_seconds is 0
      And the setting seats_per_player is 3 or more
      And Ann has a balance of 20 minimums
      When Ann sits at seats 1, 2 and 3
      And Ann bets the minimum on seats 2, 1 and 3

    Scenario: Cancel clears every hand
      When Ann cancels
      Then seats 1, 2 and 3 have no bet

    Scenario: Any hand is given up, and its chips go with it
      When Ann leaves seat 3
      And Ann cancels
      Then seats 1 and 2 have no bet
      And Ann tries to undo and is refused
      When Ann leaves seat 1
      Then seats 1 and 3 are free
