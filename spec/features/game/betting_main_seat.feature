@betting @main-seat
Feature: The main seat keeps the ordinary rules

  Background:
    Given the table has a timer
    And Ann and Bob each have a balance of 20 minimums
    When Ann sits at seat 4

  Scenario: Undo takes the chips off one at a time, the last first
    When Ann puts a chip of 2 minimums on seat 4
    And Ann puts a chip of the minimum on seat 4
    And Ann puts a chip of 4 minimums on seat 4
    And Ann undoes
    Then seat 4 has a bet of 3 minimums
    When Ann undoes
    Then seat 4 has a bet of 2 minimums
    When Ann undoes
    Then seat 4 has no bet
    And the balance of Ann is 20 minimums

  Scenario: What is left after an undo is what plays
    Given the setting seats_per_player is 2 or more
    When Ann sits at seat 2
    And Ann bets 2 minimums on seat 2
    And Ann puts a chip of 2 minimums on seat 4
    And Ann puts a chip of 5 minimums on seat 4
    And Ann undoes
    Then seat 2 has a bet of 3 minimums
    When Ann confirms
    And a round is played and seat 4 loses
    Then the balance of Ann is 18 minimums

  Scenario: Undo and cancel leave another player's chips alone
    When Bob sits at seat 5
    And Ann puts a chip of 2 minimums on seat 4
    And Ann puts a chip of the minimum on seat 4
    And Bob bets 4 minimums on seat 5
    And Ann undoes
    Then seat 4 has a bet of 2 minimums
    When Ann cancels
    Then seat 4 has no bet
    And seat 5 has a bet of 4 minimums

  @extra-seat-minimum
  Scenario: Cancel clears the main seat, and the extra seats keep their minimum
    Given the setting seats_per_player is 3 or more
    When Ann sits at seats 2 and 6
    And Ann bets 2 minimums on seat 4
    And Ann bets 3 minimums on seat 4
    And Ann cancels
    Then seat 4 has no bet
    And seat 4 is held by Ann as the main seat
    And seats 2 and 6 have a bet of the minimum
    When Ann bets the minimum on seat 4
    And Ann confirms
    And a round is played and seat 4 loses
    Then the balance of Ann is 19 minimums

  Scenario: Cancelled chips can be bet again
    When Ann bets 20 minimums on seat 4
    And Ann cancels
    And Ann puts a chip of 19 minimums on seat 4
    And Ann puts a chip of the minimum on seat 4
    And Ann undoes
    Then seat 4 has a bet of 19 minimums

  Scenario: Undo and cancel still work in the last second
    When Ann puts a chip of 2 minimums on seat 4
    And Ann puts a chip of the minimum on seat 4
    And 1 second remains
    And Ann undoes
    Then seat 4 has a bet of 2 minimums
    When Ann cancels
    Then seat 4 has no bet

  @round-running
  Scenario: A bet is not taken back after the close
    When Ann bets 2 minimums on seat 4
    And Ann confirms
    And the time runs out
    Then Ann tries to undo and is refused
    And Ann tries to cancel and is refused
    When the round is dealt
    And seat 4 is dealt T 7
    And the dealer shows 9 over a hidden T
    Then Ann tries to undo and is refused
    And Ann tries to cancel and is refused
    When seat 4 stands
    Then the balance of Ann is 18 minimums

  Scenario: The seat is kept one round short of the idle limit, and lost at it
    When nobody bets for one round less than the idle limit
    Then seat 4 is held by Ann
    When nobody bets for 1 round
    Then seat 4 is free
    And the balance of Ann is 20 minimums
    And Ann tries to bet on seat 4 and is refused
    When Bob sits at seat 4
    Then seat 4 is held by Bob

  Scenario: A round that is played starts the idle count again
    When nobody bets for one round less than the idle limit
    And Ann bets the minimum on seat 4
    And Ann confirms
    And a round is played
    And betting opens
    And nobody bets for one round less than the idle limit
    Then seat 4 is held by Ann
    When nobody bets for 1 round
    Then seat 4 is free

  Scenario: Each player has an idle count of their own
    When Bob sits at seat 5
    And nobody bets for one round less than the idle limit
    And Bob bets the minimum on seat 5
    And Bob confirms
    And a round is played
    And betting opens
    Then seat 4 is free
    And seat 5 is held by Bob

  Scenario: A player who sits down again has the whole idle limit
    When nobody bets for the idle limit
    And Ann sits at seat 6
    Then seat 6 is held by Ann as the main seat
    When nobody bets for one round less than the idle limit
    Then seat 6 is held by Ann
    When nobody bets for 1 round
    Then seat 6 is free
