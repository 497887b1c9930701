@betting @hand-bets
Feature: Betting on several hands

  Background:
    Given the setting betting_seconds is 0
    And the setting seats_per_player is 3 or more
    And Ann has a balance of 10 minimums
    When Ann sits at seats 1, 2 and 3

  Scenario: Three hands carry three bets and are paid apart
    When Ann bets the minimum on seat 1
    And Ann bets 2 minimums on seat 2
    And Ann bets 5 minimums on seat 3
    And Ann confirms
    And a round is played and seat 1 pushes, seat 2 loses and seat 3 wins
    Then only seats 1, 2 and 3 play
    And the balance of Ann is 13 minimums

  Scenario: There is no fourth hand
    Given the setting seats is 3
    Then Ann tries to sit at seat 4 and is refused
    And Ann tries to sit at seat 0 and is refused
    And Ann tries to bet on seat 4 and is refused
    And seats 1, 2 and 3 have no bet

  Scenario Outline: With a bet on <seats> alone, no other hand is dealt
    When Ann bets 2 minimums on <seats>
    And Ann confirms
    And a round is played and every seat wins
    Then only <seats> <play>
    And the balance of Ann is <after> minimums

    Examples:
      | seats         | play  | after |
      | seat 1        | plays | 12    |
      | seat 2        | plays | 12    |
      | seat 3        | plays | 12    |
      | seats 1 and 2 | play  | 14    |
      | seats 1 and 3 | play  | 14    |
      | seats 2 and 3 | play  | 14    |

  @balance
  Scenario: The hands share one balance
    When Ann bets 4 minimums on seats 1 and 2
    And Ann bets 2 minimums on seat 3
    Then Ann tries to bet on seat 1 and is refused
    And Ann tries to bet on seat 2 and is refused
    And Ann tries to bet on seat 3 and is refused
    When Ann confirms
    And a round is played and every seat loses
    Then the balance of Ann is 0

  @balance
  Scenario Outline: Seat <first> doubles with the last of the balance, so seat <second> cannot
    Given the setting seat_order is <order>
    When Ann bets 3 minimums on seats 1 and 3
    And Ann confirms
    And the round is dealt
    And seat <first> is dealt 6 4
    And seat <second> is dealt 9 9
    And the dealer shows 9 over a hidden T
    Then the balance of Ann is 4 minimums
    When seat <first> doubles and draws K
    Then the balance of Ann is the minimum
    And seat <second> is offered only hit and stand
    And seat <second> tries to double and is refused
    And seat <second> tries to split and is refused
    When seat <second> stands
    Then the balance of Ann is 13 minimums

    Examples:
      | order      | first | second |
      | ascending  | 1     | 3      |
      | descending | 3     | 1      |

  Scenario: A hand that played is not bet on again unasked
    When Ann bets 2 minimums on seats 1, 2 and 3
    And Ann confirms
    And a round is played
    And betting opens
    Then seats 1, 2 and 3 have no bet
    When Ann bets the minimum on seat 2
    And Ann confirms
    And a round is played and seat 2 loses
    Then only seat 2 plays
    And the balance of Ann is 9 minimums
