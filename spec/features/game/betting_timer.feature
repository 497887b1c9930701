@betting
Feature: Confirming in time, and waiting for the next round

  Background:
    Given the table has a timer
    And Ann, Bob and Cy each have a balance of 20 minimums
    When Ann sits at seat 2
    And Ann bets 2 minimums on seat 2

  @confirm
  Scenario: A confirmed bet outlasts the timer and is played
    When Ann confirms
    Then seat 2 has a confirmed bet of 2 minimums
    And betting is open with the full time left
    When the time runs out
    Then betting is closed
    And seat 2 has a bet of 2 minimums
    When a round is played and seat 2 wins
    Then the balance of Ann is 22 minimums

  @confirm
  Scenario: A bet is raised and confirmed in the last second
    When 1 second remains
    Then betting is open with 1 second left
    When Ann bets the minimum on seat 2
    And Ann confirms
    And the time runs out
    And a round is played and seat 2 loses
    Then the balance of Ann is 17 minimums

  @confirm
  Scenario: When the time runs out an unconfirmed bet comes off at no cost
    When 1 second remains
    Then seat 2 has an unconfirmed bet of 2 minimums
    When the time runs out
    Then seat 2 has no bet
    And Ann tries to confirm and is refused
    And Ann tries to bet on seat 2 and is refused
    When the round is dealt
    Then no seat plays
    And the balance of Ann is 20 minimums

  @confirm
  Scenario: A confirmed bet cannot be raised once the time has run out
    When Ann confirms
    And the time runs out
    Then Ann tries to bet on seat 2 and is refused
    And seat 2 has a bet of 2 minimums

  @confirm
  Scenario Outline: Only <who> confirms, so only that bet is played
    When Bob sits at seat 5
    And Bob bets 3 minimums on seat 5
    And <who> confirms
    And the time runs out
    And a round is played and every seat loses
    Then only seat <seat> plays
    And the balance of Ann is <Ann> minimums
    And the balance of Bob is <Bob> minimums

    Examples:
      | who | seat | Ann | Bob |
      | Ann | 2    | 18  | 20  |
      | Bob | 5    | 20  | 17  |

  @confirm
  Scenario: A confirmation counts for one round, and the timer starts afresh
    When Ann confirms
    And the time runs out
    And a round is played
    And betting opens
    Then betting is open with the full time left
    When Ann bets 2 minimums on seat 2
    Then seat 2 has an unconfirmed bet of 2 minimums
    When the time runs out
    And the round is dealt
    Then no seat plays
    And the balance of Ann is 20 minimums

  @confirm
  Scenario: A bet that came off does not come back in the next round
    Given the idle limit is over 1 round
    When the time runs out
    And the round is dealt
    And betting opens
    Then seat 2 has no bet
    When Ann bets the minimum on seat 2
    And Ann confirms
    And a round is played and seat 2 loses
    Then the balance of Ann is 19 minimums

  @round-running
  Scenario: Nobody bets or joins at any turn of a round
    When Bob sits at seat 5
    And Bob bets the minimum on seat 5
    And Ann confirms
    And the time runs out
    And the round is dealt
    And seat 2 is dealt 5 4
    And the dealer shows A over a hidden 7
    Then Cy tries to sit at seat 7 and is refused
    And Ann tries to bet on seat 2 and is refused
    And Bob tries to confirm and is refused
    When seat 2 declines insurance
    Then Cy tries to sit at seat 1 and is refused
    And Ann tries to bet on seat 2 and is refused
    And Bob tries to bet on seat 5 and is refused
    When seat 2 hits and draws K
    Then Cy tries to sit at seat 3 and is refused
    And Ann tries to bet on seat 2 and is refused
    And Bob tries to bet on seat 5 and is refused
    And Bob tries to confirm and is refused
    When seat 2 stands
    Then only seat 2 plays
    And the balance of Ann is 22 minimums
    And the balance of Bob is 20 minimums

  @round-running
  Scenario: A round that is dealt early shuts out bets though time was left
    When Ann confirms
    And the round is dealt
    And seat 2 is dealt T 9
    And the dealer shows 8 over a hidden T
    Then betting is closed
    And Bob tries to sit at seat 5 and is refused
    And Ann tries to bet on seat 2 and is refused
    When seat 2 stands
    Then the balance of Ann is 22 minimums

  @round-running
  Scenario: A player who was turned away joins the next round
    When Ann confirms
    And the time runs out
    And the round is dealt
    And seat 2 is dealt T 9
    And the dealer shows 8 over a hidden T
    Then Bob tries to sit at seat 5 and is refused
    When seat 2 stands
    And betting opens
    Then seat 5 is free
    When Bob sits at seat 5
    And Bob bets 3 minimums on seat 5
    And Bob confirms
    And a round is played and seat 5 wins
    Then only seat 5 plays
    And the balance of Bob is 23 minimums
