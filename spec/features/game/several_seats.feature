@play
Feature: One player on several seats

  @several-hands
  Scenario Outline: Insurance is taken seat by seat against a hidden <hole>
    Given seat 2, held by Ann, stakes 10 and is dealt T 9
    And seat 3, held by Ann, stakes 20 and is dealt T 9
    And the dealer shows A over a hidden <hole>
    When seat 2 takes insurance
    And seat 2 stands if asked
    Then seat 3 is offered insurance
    When seat 3 declines insurance
    And seat 3 stands if asked
    Then seat 2 <two>
    And seat 3 <three>

    Examples:
      | hole | two         | three    |
      | 7    | wins 5      | wins 20  |
      | K    | breaks even | loses 20 |

  @several-hands
  Scenario Outline: Seats <a>, <b> and <c> take three different decisions
    Given seat <a>, held by Ann, stakes 10 and is dealt 6 4
    And seat <b>, held by Ann, stakes 15 and is dealt 9 9
    And seat <c>, held by Ann, stakes 20 and is dealt T 7
    And the dealer shows 8 over a hidden T
    When seat <c> stands
    And seat <b> splits and draws T and 9
    And seat <b> stands
    And seat <b> stands
    And seat <a> doubles and draws K
    Then seat <a> wins 20
    And hand 1 of seat <b> wins 15
    And hand 2 of seat <b> pushes
    And seat <c> loses 20

    Examples:
      | a | b | c |
      | 1 | 4 | 7 |
      | 7 | 6 | 5 |
      | 3 | 1 | 2 |

  @several-hands
  Scenario Outline: A player's seats keep their turn around another player's
    Given the setting seat_order is <order>
    And seat <first>, held by Ann, stakes 10 and is dealt T 9
    And seat 4, held by Bob, stakes 20 and is dealt T 8
    And seat <last>, held by Ann, stakes 30 and is dealt T 6
    And the dealer shows 8 over a hidden T
    When seat <first> stands
    Then it is the turn of seat 4
    And seat <last> tries to hit out of turn and is refused
    When seat 4 stands
    And seat <last> hits and draws K
    Then seat <first> wins 10
    And seat 4 pushes
    And seat <last> loses 30

    Examples:
      | order      | first | last |
      | ascending  | 2     | 6    |
      | descending | 6     | 2    |

  @several-hands
  Scenario: A blackjack and a bust leave the third seat to decide
    Given seat 1, held by Ann, stakes 10 and is dealt A K
    And seat 2, held by Ann, stakes 20 and is dealt T 6
    And seat 3, held by Ann, stakes 30 and is dealt T 4
    And the dealer shows 8 over a hidden T
    When seat 2 hits and draws 9
    Then seat 3 is offered hit
    When seat 3 hits and draws 5
    And seat 3 stands
    Then seat 1 wins 15
    And seat 2 loses 20
    And seat 3 wins 30
