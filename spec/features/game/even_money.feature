@play @even-money
Feature: Even money

  Background:
    Given the setting even_money is true

  Scenario Outline: <cards> take even money on <stake> against a hidden <hole>
    Given seat 1 stakes <stake> and is dealt <cards>
    And the dealer shows A over a hidden <hole>
    Then seat 1 is offered only even-money and decline
    And seat 1 is not offered insurance
    When seat 1 takes even money
    Then seat 1 is asked nothing more
    And seat 1 has <stake> at stake
    And seat 1 wins <stake>

    Examples:
      | cards | stake | hole |
      | A K   | 10    | T    |
      | T A   | 25    | Q    |
      | A J   | 10    | 9    |
      | Q A   | 1000  | 7    |
      | A T   | 7.35  | K    |
      | K A   | 5.01  | 8    |

  Scenario Outline: A blackjack that declines even money against a hidden <hole> <result>
    Given seat 1 stakes 10 and is dealt K A
    And the dealer shows A over a hidden <hole>
    When seat 1 declines even money
    Then seat 1 is asked nothing more
    And seat 1 tries to even-money and is refused
    And seat 1 has 10 at stake
    And seat 1 <result>

    Examples:
      | hole | result  |
      | J    | pushes  |
      | 9    | wins 15 |

  Scenario: The offer of even money takes no other answer, and is taken once
    Given seat 1 stakes 10 and is dealt A K
    And the dealer shows A over a hidden 8
    Then seat 1 tries to insure and is refused
    And seat 1 tries to stand and is refused
    And seat 1 tries to hit and is refused
    And seat 1 tries to surrender and is refused
    When seat 1 takes even money
    Then seat 1 tries to even-money and is refused
    And seat 1 wins 10

  Scenario Outline: <cards> under an ace are offered insurance, and no even money
    Given the setting insurance is true
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows A over a hidden 7
    Then seat 1 is offered only insurance
    And seat 1 tries to even-money and is refused
    When seat 1 takes insurance
    Then seat 1 tries to even-money and is refused
    When seat 1 stands
    Then seat 1 wins 5

    Examples:
      | cards |
      | T K   |
      | A 9   |

  Scenario Outline: A blackjack under <up> is offered no even money
    Given seat 1 stakes 10 and is dealt A K
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 is asked nothing more
    And seat 1 tries to even-money and is refused
    And seat 1 <result>

    Examples:
      | up | hole | result  |
      | K  | A    | pushes  |
      | T  | 9    | wins 15 |
      | 9  | A    | wins 15 |

  Scenario: A 21 made after a split under an ace is offered no even money
    Given the setting insurance is true
    And the setting split_21_is_blackjack is false
    And seat 1 stakes 10 and is dealt K K
    And the dealer shows A over a hidden 7
    When seat 1 declines insurance
    And seat 1 splits and draws A and 9
    Then seat 1 tries to even-money and is refused
    When hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 stands
    Then seat 1 wins 10 on each hand

  Scenario Outline: Even money and insurance go round the table together, from seat <first>
    Given the setting seat_order is <order>
    And the setting insurance is true
    And seat <first> stakes 10 and is dealt T 9
    And seat 2 stakes 20 and is dealt A K
    And seat <last> stakes 30 and is dealt Q A
    And the dealer shows A over a hidden J
    Then it is the turn of seat <first>
    And seat 2 tries to even-money out of turn and is refused
    When seat <first> takes insurance
    Then it is the turn of seat 2
    When seat 2 takes even money
    Then it is the turn of seat <last>
    When seat <last> declines even money
    And seat <first> stands if asked
    Then seat <first> breaks even
    And seat 2 wins 20
    And seat <last> pushes

    Examples:
      | order      | first | last |
      | ascending  | 1     | 3    |
      | descending | 3     | 1    |

  Scenario Outline: With no insurance, a blackjack still takes even money against a hidden <hole>
    Given the setting insurance is false
    And seat 1 stakes 10 and is dealt T 9
    And seat 2 stakes 20 and is dealt A K
    And the dealer shows A over a hidden <hole>
    Then seat 2 is offered only even-money and decline
    When seat 2 takes even money
    And seat 1 stands if asked
    Then seat 1 is not offered insurance
    And seat 1 <result>
    And seat 2 wins 20

    Examples:
      | hole | result   |
      | K    | loses 10 |
      | 7    | wins 10  |

  Scenario Outline: After even money alone, the dealer draws <draws>
    Given the setting dealer_draws is <rule>
    And seat 1 stakes 10 and is dealt A K
    And the dealer shows A over a hidden 4
    When seat 1 takes even money
    Then the dealer draws <draws>
    And seat 1 wins 10

    Examples:
      | rule                           | draws              |
      | if-hands-remain or after-busts | nothing            |
      | always                         | 6 and stands on 21 |

  Scenario: Even money is paid no more when the dealer busts to another seat, and ends with its round
    Given seat 1 stakes 10 and is dealt A K
    And seat 2 stakes 20 and is dealt T 3
    And the dealer shows A over a hidden 5
    When seat 1 takes even money
    And seat 2 declines insurance
    And seat 2 stands
    Then the dealer draws K 9 and busts
    And seat 1 wins 10
    And seat 2 wins 20
    When the next round begins
    Given seat 1 stakes 10 and is dealt A K
    And the dealer shows 9 over a hidden 9
    Then seat 1 wins 15

  Scenario: One blackjack takes even money, and the others choose for themselves
    Given seat 1 stakes 10 and is dealt A K
    And seat 2 stakes 20 and is dealt Q A
    And seat 3 stakes 30 and is dealt A T
    And the dealer shows A over a hidden 8
    When seat 1 takes even money
    And seat 2 declines even money
    And seat 3 takes even money
    Then seat 1 wins 10
    And seat 2 wins 30
    And seat 3 wins 30
