@betting @balance
Feature: The balance through a round

  @win @lose @push
  Scenario Outline: The stake leaves at the deal, and a hand of <cards> against 19 leaves <after> minimums
    Given Ann has a balance of 10 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    Then the balance of Ann is 10 minimums
    When the round is dealt
    And seat 1 is dealt <cards>
    And the dealer shows 9 over a hidden T
    Then the balance of Ann is 8 minimums
    When seat 1 stands
    Then the balance of Ann is <after> minimums
    When betting opens
    Then the balance of Ann is <after> minimums

    Examples:
      | cards | after |
      | K Q   | 12    |
      | T 9   | 10    |
      | T 8   | 8     |

  @blackjack-pays
  Scenario: A blackjack's winnings reach the balance
    Given Ann has a balance of 2 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt A K
    And the dealer shows 9 over a hidden T
    Then the balance of Ann is 5 minimums

  @double
  Scenario Outline: The exact balance covers a double, which draws <card>
    Given Ann has a balance of 4 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt 6 4
    And the dealer shows 9 over a hidden T
    And seat 1 doubles and draws <card>
    Then the balance of Ann is <after> minimums

    Examples:
      | card | after |
      | K    | 8     |
      | 9    | 4     |
      | 8    | 0     |

  @split-hands
  Scenario: The exact balance covers a split, and leaves nothing to double with
    Given Ann has a balance of 4 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt 9 9
    And the dealer shows 8 over a hidden T
    And seat 1 splits and draws T and 9
    Then the balance of Ann is 0
    And seat 1 is offered only hit and stand
    And seat 1 tries to double and is refused
    When hand 1 of seat 1 stands
    Then the balance of Ann is 0
    And seat 1 tries to split and is refused
    When hand 2 of seat 1 stands
    Then the balance of Ann is 6 minimums

  @double @split-hands
  Scenario: A balance that is just short covers neither a double nor a split
    Given Ann has a balance of 4 minimums less 0.01
    And Bob has a balance of 100 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt 5 5
    And the dealer shows 9 over a hidden T
    Then seat 1 is offered only hit and stand
    And seat 1 tries to double and is refused
    And seat 1 tries to split and is refused
    When seat 1 hits and draws K
    And seat 1 stands
    Then the balance of Ann is 6 minimums less 0.01

  @insurance-cost
  Scenario: The exact balance covers insurance, and leaves nothing to double with
    Given Ann has a balance of 3 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt T 9
    And the dealer shows A over a hidden 7
    And seat 1 takes insurance
    Then the balance of Ann is 0
    And seat 1 is offered only hit and stand
    When seat 1 stands
    Then the balance of Ann is 4 minimums

  @insurance-cost
  Scenario: Insurance uses up what a double would have needed
    Given Ann has a balance of 4 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt T 7
    And the dealer shows A over a hidden 7
    And seat 1 takes insurance
    Then seat 1 tries to double and is refused
    When seat 1 stands
    Then the balance of Ann is the minimum

  @insurance-cost
  Scenario: A balance that is just short is not offered insurance
    Given Ann has a balance of 3 minimums less 0.01
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt T 9
    And the dealer shows A over a hidden 7
    Then seat 1 is not offered insurance
    And seat 1 tries to insure and is refused
    When seat 1 stands
    Then the balance of Ann is 5 minimums less 0.01

  @insurance-win
  Scenario: Winning insurance makes good the lost stake
    Given Ann has a balance of 3 minimums
    When Ann sits at seat 1
    And Ann bets 2 minimums on seat 1
    And Ann confirms
    And the round is dealt
    And seat 1 is dealt T 9
    And the dealer shows A over a hidden K
    And seat 1 takes insurance
    And seat 1 stands if asked
    Then the balance of Ann is 3 minimums
