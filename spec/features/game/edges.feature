@betting
Feature: Bets at the edges of the limits

  @extra-seat-bet
  Scenario: An extra seat is lowered by as little as 1
    Given the setting seats_per_player is 2 or more
    And the table has a timer
    And Ann has a balance of 20 minimums
    When Ann sits at seats 1 and 2
    And Ann puts a chip of the minimum plus 1 on seat 2
    And Ann lowers seat 2 by 1
    Then seat 2 has a bet of 2 minimums

  @main-seat @repeat
  Scenario: Cancel clears a repeated bet from the main seat
    Given the setting seats_per_player is 2 or more
    And the table has a timer
    And Ann has a balance of 20 minimums
    When Ann sits at seats 1 and 2
    And Ann bets 3 minimums on seat 1
    And Ann confirms
    And a round is played
    And betting opens
    And Ann repeats
    And Ann cancels
    Then seat 1 has no bet
    And seat 2 has a bet of the minimum

  @main-seat @extra-seat-leave
  Scenario: Leaving an extra seat does not stop an undo on the main seat
    Given the setting seats_per_player is 2 or more
    And the table has a timer
    And Ann has a balance of 20 minimums
    When Ann sits at seats 1 and 2
    And Ann puts a chip of 3 minimums on seat 1
    And Ann puts a chip of the minimum on seat 1
    And Ann leaves seat 2
    And Ann undoes
    Then seat 1 has a bet of 3 minimums

  @main-seat
  Scenario: An idle limit of one round frees the seat after one round
    Given the setting idle_rounds is 1
    And the table has a timer
    And Ann has a balance of 20 minimums
    When Ann sits at seat 1
    And nobody bets for 1 round
    Then seat 1 is free

  @engine @extra-seat-bet
  Scenario: An extra seat is raised to the table maximum and no further
    Given the setting seats_per_player is 2 or more
    And the setting min_bet is 5
    And the setting max_bet is 100
    And the table has a timer
    And Ann has a balance of 500
    When Ann sits at seats 1 and 2
    And Ann bets 45 on seat 2
    And Ann bets 50 on seat 2
    Then Ann tries to put a chip of 5 on seat 2 and is refused
    And seat 2 has a bet of 100

  @confirm-all
  Scenario: The smallest stakes are confirmed together
    Given the setting seats_per_player is 2 or more
    And the setting min_bet is 1
    And the table has a timer
    And Ann has a balance of 20
    When Ann sits at seats 1 and 2
    And Ann bets 1 on seat 1
    And Ann confirms
    Then seats 1 and 2 have a confirmed bet of 1
