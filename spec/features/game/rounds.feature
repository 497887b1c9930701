@play
Feature: One round after another

  @double @win
  Scenario: A double is not carried into the next round
    Given seat 1 stakes 10 and is dealt 6 5
    And the dealer shows 7 over a hidden T
    When seat 1 doubles and draws 9
    Then seat 1 wins 20
    When the next round begins
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows 8 over a hidden T
    Then seat 1 is offered only hit, stand and double
    When seat 1 stands
    Then seat 1 has 10 at stake
    And seat 1 wins 10

  @split-hands
  Scenario: A seat that split may split in the next round
    Given seat 1 stakes 10 and is dealt A A
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 9 and 8
    Then seat 1 wins 20
    When the next round begins
    Given seat 1 stakes 20 and is dealt 8 8
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 2 and T
    And seat 1 hits and draws 9
    And seat 1 stands
    And seat 1 stands
    Then seat 1 wins 40
    When the next round begins
    Given seat 1 stakes 10 and is dealt A K
    And the dealer shows 9 over a hidden T
    Then seat 1 wins 15

  @insurance-win @insurance-offer
  Scenario: Insurance is not carried into the next round
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden 7
    When seat 1 takes insurance
    And seat 1 stands
    Then seat 1 wins 5
    When the next round begins
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden K
    When seat 1 declines insurance
    And seat 1 stands if asked
    Then seat 1 loses 10
    When the next round begins
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden Q
    When seat 1 takes insurance
    And seat 1 stands if asked
    Then seat 1 breaks even
    When the next round begins
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows 8 over a hidden T
    Then seat 1 is offered only hit, stand and double
    When seat 1 stands
    Then seat 1 has 10 at stake
    And seat 1 wins 10

  @blackjack-pays @push @bust
  Scenario: A blackjack, a push and a bust leave nothing behind
    Given seat 1 stakes 100 and is dealt A K
    And the dealer shows 9 over a hidden T
    Then seat 1 wins 150
    When the next round begins
    Given seat 1 stakes 50 and is dealt T 9
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 pushes
    When the next round begins
    Given seat 1 stakes 20 and is dealt T 6
    And the dealer shows 9 over a hidden T
    When seat 1 hits and draws T
    Then seat 1 loses 20
    When the next round begins
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows 8 over a hidden T
    Then seat 1 is offered only hit, stand and double
    When seat 1 stands
    Then seat 1 has 10 at stake
    And seat 1 wins 10

  @win @lose
  Scenario Outline: Six rounds in a row each <result>
    Given seat 1 stakes 10 and is dealt T <card>
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat 1 <result>
    When the next round begins
    Given seat 1 stakes 10 and is dealt T <card>
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat 1 <result>
    When the next round begins
    Given seat 1 stakes 10 and is dealt T <card>
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat 1 <result>
    When the next round begins
    Given seat 1 stakes 10 and is dealt T <card>
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat 1 <result>
    When the next round begins
    Given seat 1 stakes 10 and is dealt T <card>
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat 1 <result>
    When the next round begins
    Given seat 1 stakes 10 and is dealt T <card>
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | result   |
      | 9    | wins 10  |
      | 7    | loses 10 |
