@play
Feature: Insurance

  @insurance-offer
  Scenario Outline: There is no insurance under <up>
    Given seat 1 stakes 10 and is dealt T K
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 is not offered insurance
    And seat 1 tries to insure and is refused
    When seat 1 stands
    Then the dealer draws <draws>
    And seat 1 wins 10

    Examples:
      | up | hole | draws        |
      | 2  | A    | 5 and stands |
      | 3  | A    | 4 and stands |
      | 4  | A    | 3 and stands |
      | 5  | A    | 2 and stands |
      | 6  | A    | nothing      |
      | 7  | A    | nothing      |
      | 8  | A    | nothing      |
      | 9  | 8    | nothing      |
      | T  | 8    | nothing      |
      | J  | 8    | nothing      |
      | Q  | 8    | nothing      |
      | K  | 8    | nothing      |

  @insurance-offer
  Scenario Outline: Insurance is settled on before the hand can <action>
    Given seat 1 stakes 10 and is dealt 9 9
    And the dealer shows A over a hidden 6
    Then seat 1 is offered only insurance
    And seat 1 tries to <action> and is refused
    When seat 1 declines insurance
    Then seat 1 tries to insure and is refused
    When seat 1 stands
    Then seat 1 wins 10

    Examples:
      | action |
      | hit    |
      | stand  |
      | double |
      | split  |

  @insurance-offer @insurance-cost
  Scenario: Insurance is bought once
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden 7
    When seat 1 takes insurance
    Then seat 1 tries to insure and is refused
    And seat 1 tries to decline and is refused
    And seat 1 has 15 at stake
    When seat 1 stands
    Then seat 1 wins 5

  @insurance-cost @insurance-win
  Scenario Outline: Insurance on <stake> costs <cost> and pays 2:1 on a hidden <hole>
    Given seat 1 stakes <stake> and is dealt <cards>
    And the dealer shows A over a hidden <hole>
    When seat 1 takes insurance
    Then seat 1 has <cost> at stake on insurance
    When seat 1 stands if asked
    Then seat 1 wins <stake> on insurance
    And hand 1 of seat 1 loses <stake>
    And seat 1 breaks even

    Examples:
      | stake  | cost  | cards | hole |
      | 10     | 5     | T 9   | T    |
      | 6      | 3     | 2 3   | J    |
      | 50     | 25    | K K   | Q    |
      | 1000   | 500   | A 9   | K    |
      | 100000 | 50000 | 8 8   | T    |
      | 2      | 1     | T 6   | K    |

  @insurance-cost @insurance-win @insurance-lose
  Scenario Outline: Insurance on the odd stake <stake> costs <cost>
    Given the setting payout_unit is <unit>
    And the setting rounding is <rounding>
    And seat 1 stakes <stake> and is dealt T 9
    And the dealer shows A over a hidden K
    When seat 1 takes insurance
    And seat 1 stands if asked
    Then seat 1 has <cost> at stake on insurance
    And seat 1 wins <win> on insurance
    When the next round begins
    Given seat 1 stakes <stake> and is dealt T 9
    And the dealer shows A over a hidden 8
    When seat 1 takes insurance
    And seat 1 stands
    Then seat 1 loses <cost>

    Examples:
      | unit        | rounding              | stake | cost   | win  |
      | 0.01 or 0.5 | down or half-up or up | 5     | 2.50   | 5    |
      | 0.01 or 0.5 | down or half-up or up | 25    | 12.50  | 25   |
      | 0.01 or 0.5 | down or half-up or up | 999   | 499.50 | 999  |
      | 1           | down                  | 5     | 2      | 4    |
      | 1           | half-up or up         | 5     | 3      | 6    |
      | 0.01        | down                  | 5.01  | 2.50   | 5    |
      | 0.01        | half-up or up         | 5.01  | 2.51   | 5.02 |
      | 0.01 or 0.5 | down or half-up or up | 1     | 0.50   | 1    |

  @insurance-lose
  Scenario Outline: A hand of <cards> that <choice> plays on against a hidden <hole>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows A over a hidden <hole>
    When seat 1 <choice>
    And seat 1 stands
    Then hand 1 of seat 1 <hand>
    And seat 1 <net>

    Examples:
      | cards | hole | choice             | hand     | net      |
      | T K   | 8    | takes insurance    | wins 10  | wins 5   |
      | T 9   | 8    | takes insurance    | pushes   | loses 5  |
      | T 7   | 9    | takes insurance    | loses 10 | loses 15 |
      | A A   | 6    | takes insurance    | loses 10 | loses 15 |
      | T K   | 7    | declines insurance | wins 10  | wins 10  |
      | T 7   | 6    | declines insurance | pushes   | pushes   |
      | T 6   | 7    | declines insurance | loses 10 | loses 10 |

  @insurance-offer @insurance-win @insurance-lose @blackjack-pays
  Scenario Outline: A blackjack that <choice> against a hidden <hole> <net>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows A over a hidden <hole>
    Then seat 1 is offered insurance
    When seat 1 <choice>
    Then seat 1 is asked nothing more
    And seat 1 <net>

    Examples:
      | cards | hole | choice             | net     |
      | A K   | T    | takes insurance    | wins 10 |
      | Q A   | J    | declines insurance | pushes  |
      | A T   | 9    | takes insurance    | wins 10 |
      | J A   | 6    | declines insurance | wins 15 |
      | A J   | K    | declines insurance | pushes  |

  @insurance-lose
  Scenario Outline: Insurance loses when the dealer draws <draws>
    Given seat 1 stakes 10 and is dealt T K
    And the dealer shows A over a hidden 5
    When seat 1 takes insurance
    And seat 1 stands
    Then the dealer draws <draws>
    And seat 1 loses 5 on insurance
    And seat 1 <net>

    Examples:
      | draws                | net      |
      | 5 and stands on 21   | loses 15 |
      | T 5 and stands on 21 | loses 15 |
      | K 9 and busts        | wins 5   |

  @insurance-lose @hit
  Scenario Outline: An insured hand hits <card>
    Given seat 1 stakes 10 and is dealt T 5
    And the dealer shows A over a hidden 8
    When seat 1 takes insurance
    And seat 1 hits and draws <card>
    And seat 1 stands if asked
    Then seat 1 <net>

    Examples:
      | card | net      |
      | 6    | wins 5   |
      | K    | loses 15 |

  @insurance-lose @insurance-cost @double
  Scenario Outline: An insured hand doubles and draws <card>, and its insurance stays as it was
    Given seat 1 stakes 10 and is dealt 6 5
    And the dealer shows A over a hidden 8
    When seat 1 takes insurance
    And seat 1 doubles and draws <card>
    Then seat 1 has 25 at stake
    And seat 1 loses 5 on insurance
    And seat 1 <net>

    Examples:
      | card | net      |
      | 9    | wins 15  |
      | 8    | loses 5  |
      | 2    | loses 25 |

  @insurance-lose @insurance-cost @split-hands
  Scenario Outline: An insured pair of <card> splits, and loses one insurance
    Given seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows A over a hidden 7
    When seat 1 takes insurance
    And seat 1 splits and draws <one> and <two>
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 stands if asked
    Then seat 1 loses 5 on insurance
    And seat 1 <net>

    Examples:
      | card | one | two | net      |
      | 9    | T   | K   | wins 15  |
      | 8    | T   | 9   | loses 15 |
      | A    | 9   | 5   | loses 5  |

  @insurance-win
  Scenario: A table that pays insurance 3:2 gives 15 on 10
    Given the setting insurance_pays is 3:2
    And seat 1 stakes 20 and is dealt T 9
    And the dealer shows A over a hidden K
    When seat 1 takes insurance
    And seat 1 stands if asked
    Then seat 1 wins 15 on insurance

  @insurance-offer
  Scenario: In a game with no insurance, play begins at once under an ace
    Given the setting insurance is false
    And seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden 7
    Then seat 1 is not offered insurance
    And seat 1 tries to insure and is refused
    And seat 1 tries to decline and is refused
    And seat 1 has 10 at stake
    When seat 1 stands
    Then seat 1 wins 10

  @insurance-offer
  Scenario Outline: In a game with no insurance, <cards> meet a blackjack under an ace uninsured
    Given the setting insurance is false
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows A over a hidden K
    When seat 1 stands if asked
    Then seat 1 <result>

    Examples:
      | cards | result   |
      | T 9   | loses 10 |
      | A Q   | pushes   |
