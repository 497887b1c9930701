@betting
Feature: Bets on extra seats

  Background:
    Given the table has a timer
    And the setting seats_per_player is 3 or more
    And Ann and Bob each have a balance of 30 minimums
    When Ann sits at seats 4, 2 and 6

  @extra-seat-minimum @extra-seat-bet
  Scenario Outline: Seat <seat> is raised, then lowered to the minimum and no further
    Then Ann tries to lower seat <seat> by 0.01 and is refused
    And Ann tries to lower seat <seat> by the minimum and is refused
    When Ann bets 3 minimums on seat <seat>
    Then seat <seat> has a bet of 4 minimums
    And seat <other> has a bet of the minimum
    And Ann tries to lower seat <seat> by 3 minimums plus 0.01 and is refused
    And Ann tries to lower seat <seat> by 4 minimums and is refused
    And Ann tries to lower seat <seat> by 5 minimums and is refused
    When Ann lowers seat <seat> by the minimum
    Then seat <seat> has a bet of 3 minimums
    When Ann lowers seat <seat> by 2 minimums
    Then seat <seat> has a bet of the minimum
    And Ann tries to lower seat <seat> by the minimum and is refused
    And the balance of Ann is 30 minimums

    Examples:
      | seat | other |
      | 2    | 6     |
      | 6    | 2     |

  @extra-seat-bet
  Scenario: Bets are raised and lowered in the last second, and play as they then stand
    When Ann bets the minimum on seat 4
    And Ann bets 5 minimums on seat 2
    And 1 second remains
    And Ann lowers seat 2 by 2 minimums
    And Ann bets 6 minimums on seat 6
    And Ann confirms
    And a round is played and seat 2 loses and seat 6 wins
    Then the balance of Ann is 33 minimums

  @extra-seat-bet
  Scenario: A bet is lowered only by its player, and only during betting
    When Bob sits at seat 1
    And Ann bets the minimum on seat 4
    And Ann bets 2 minimums on seat 2
    Then Bob tries to lower seat 2 by the minimum and is refused
    When Ann confirms
    And the time runs out
    Then Ann tries to lower seat 2 by the minimum and is refused
    And Ann tries to bet on seat 2 and is refused
    And seat 2 has a bet of 3 minimums

  @extra-seat-bet @own-seat
  Scenario: All of a player's seats draw on one balance
    When Ann bets 10 minimums on seat 4
    And Ann bets 9 minimums on seats 2 and 6
    Then Ann tries to bet on seat 2 and is refused
    And Ann tries to bet on seat 4 and is refused
    When Ann lowers seat 6 by the minimum
    And Ann bets the minimum on seat 2
    Then seat 2 has a bet of 11 minimums
    And Ann tries to bet on seat 6 and is refused

  @extra-seat-minimum @confirm
  Scenario: With nothing confirmed, the extra seats play the minimum
    Given the setting unconfirmed_extra_seat is minimum
    When Ann bets 2 minimums on seats 4 and 2
    And the time runs out
    Then seat 4 has no bet
    And seats 2 and 6 have a bet of the minimum
    When a round is played and every seat loses
    Then only seats 2 and 6 play
    And the balance of Ann is 28 minimums

  @extra-seat-minimum @confirm
  Scenario: With nothing confirmed, the extra seats play no bet
    Given the setting unconfirmed_extra_seat is removed
    When Ann bets 2 minimums on seats 4 and 2
    And the time runs out
    Then seats 2, 4 and 6 have no bet
    When the round is dealt
    Then no seat plays
    And the balance of Ann is 30 minimums

  @extra-seat-opening
  Scenario: Each round opens with the minimum on the extra seats, whatever they played before
    When Ann bets 2 minimums on seats 4 and 2
    And Ann confirms
    And a round is played and seat 2 wins and seat 6 loses
    And betting opens
    Then seats 2 and 6 have an unconfirmed bet of the minimum
    And seat 4 has no bet
    And the balance of Ann is 32 minimums
    And Ann tries to lower seat 2 by 0.01 and is refused
    When Ann bets the minimum on seat 4
    And Ann confirms
    And a round is played and every seat loses
    And betting opens
    Then seats 2 and 6 have an unconfirmed bet of the minimum
    And the balance of Ann is 29 minimums

  @extra-seat-opening
  Scenario: Every player's extra seats get the minimum, and nobody's main seat
    When Bob sits at seats 7 and 1
    And Ann bets the minimum on seat 4
    And Bob bets the minimum on seat 7
    And Ann confirms
    And Bob confirms
    And a round is played
    And betting opens
    Then seats 1, 2 and 6 have a bet of the minimum
    And seats 4 and 7 have no bet

  @repeat
  Scenario: Repeat restores each seat's bet of the last round, not of the one before
    When Ann bets 2 minimums on seats 4 and 2
    And Ann confirms
    And a round is played and seat 4 wins and seat 2 loses
    And betting opens
    And Ann repeats
    Then seat 4 has an unconfirmed bet of 2 minimums
    And seat 2 has an unconfirmed bet of 3 minimums
    And seat 6 has an unconfirmed bet of the minimum
    When Ann bets 3 minimums on seats 4 and 6
    And Ann lowers seat 2 by the minimum
    And Ann confirms
    And a round is played
    And betting opens
    And Ann repeats
    Then seat 4 has a bet of 5 minimums
    And seat 2 has a bet of 2 minimums
    And seat 6 has a bet of 4 minimums
    When Ann confirms
    And a round is played and every seat loses
    Then the balance of Ann is 18 minimums

  @repeat @several-hands
  Scenario: Repeat leaves out a double, a split and insurance
    When Ann bets 2 minimums on seats 4 and 2
    And Ann bets 3 minimums on seat 6
    And Ann confirms
    And the round is dealt
    And seat 4 is dealt 6 4
    And seat 2 is dealt 9 9
    And seat 6 is dealt T 8
    And the dealer shows A over a hidden 7
    And seat 4 declines insurance
    And seat 2 declines insurance
    And seat 6 takes insurance
    And seat 4 doubles and draws K
    And seat 2 splits and draws T and 8
    And hand 1 of seat 2 stands
    And hand 2 of seat 2 stands
    And seat 6 stands
    Then the balance of Ann is 32 minimums
    When betting opens
    And Ann repeats
    Then seat 4 has a bet of 2 minimums
    And seat 2 has a bet of 3 minimums
    And seat 6 has a bet of 4 minimums

  @repeat
  Scenario: Repeat touches only the seats that its player still holds
    When Bob sits at seat 1
    And Bob bets 5 minimums on seat 1
    And Ann bets 2 minimums on seats 4, 2 and 6
    And Ann confirms
    And Bob confirms
    And a round is played
    And betting opens
    And 11 seconds remain
    And Ann leaves seat 6
    And Ann repeats
    Then seat 6 is free
    And seat 1 has no bet
    And seat 2 has a bet of 3 minimums
    When Bob repeats
    Then seat 1 has a bet of 5 minimums

  @repeat
  Scenario: The exact balance covers a repeat
    When Ann bets 13 minimums on seat 4
    And Ann confirms
    And a round is played and every seat loses
    And betting opens
    And Ann repeats
    Then seat 4 has a bet of 13 minimums
    And the balance of Ann is 15 minimums

  @repeat
  Scenario: A short balance does not cover a repeat
    When Ann bets 14 minimums on seat 4
    And Ann confirms
    And a round is played and seat 4 loses and seat 2 loses
    And betting opens
    Then Ann tries to repeat and is refused
    And seat 4 has no bet

  @repeat @confirm
  Scenario: There is no repeat once the time has run out
    When Ann bets 2 minimums on seat 4
    And Ann confirms
    And a round is played
    And betting opens
    And the time runs out
    Then Ann tries to repeat and is refused
    And seat 4 has no bet

  @confirm-all
  Scenario: One confirmation commits three bets, and nobody else's
    When Bob sits at seat 5
    And Bob bets 2 minimums on seat 5
    And Ann bets 2 minimums on seats 4 and 2
    And Ann bets 4 minimums on seat 6
    And Ann confirms
    Then seat 4 has a confirmed bet of 2 minimums
    And seat 2 has a confirmed bet of 3 minimums
    And seat 6 has a confirmed bet of 5 minimums
    And seat 5 has an unconfirmed bet of 2 minimums
    When the time runs out
    And a round is played and every seat loses
    Then only seats 2, 4 and 6 play
    And the balance of Ann is 20 minimums
    And the balance of Bob is 30 minimums

  @confirm-all @confirm
  Scenario: A late confirmation commits none of the bets
    When Ann bets 2 minimums on seats 4, 2 and 6
    And the time runs out
    Then Ann tries to confirm and is refused
    When a round is played
    Then the balance of Ann is 30 minimums

  @balance @several-hands
  Scenario Outline: Seat <first> insures with the last of the balance, so seat <second> is not asked
    Given the setting seat_order is <order>
    When Ann bets 7 minimums on seats 2 and 6
    And Ann bets 10 minimums on seat 4
    And Ann confirms
    And the round is dealt
    And seat 2 is dealt T 9
    And seat 4 is dealt T 8
    And seat 6 is dealt T 9
    And the dealer shows A over a hidden 7
    Then the balance of Ann is 4 minimums
    When seat <first> takes insurance
    Then the balance of Ann is 0
    And seat 4 is not offered insurance
    And seat <second> is not offered insurance
    When seat 2 stands
    And seat 4 stands
    And seat 6 stands
    Then the balance of Ann is 42 minimums

    Examples:
      | order      | first | second |
      | ascending  | 2     | 6      |
      | descending | 6     | 2      |
