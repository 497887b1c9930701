@play
Feature: Doubling

  @double
  Scenario Outline: A double on <cards> that draws <card> <result>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 8 over a hidden T
    Then seat 1 is offered double
    When seat 1 doubles and draws <card>
    Then seat 1 totals <total>
    And seat 1 has 20 at stake
    And seat 1 is asked nothing more
    And seat 1 <result>

    Examples:
      | cards | card | total | result   |
      | 2 2   | T    | 14    | loses 20 |
      | 2 3   | A    | 16    | loses 20 |
      | 4 2   | A    | 17    | loses 20 |
      | 3 4   | Q    | 17    | loses 20 |
      | 5 3   | A    | 19    | wins 20  |
      | 4 5   | 8    | 17    | loses 20 |
      | 6 4   | J    | 20    | wins 20  |
      | 7 4   | 9    | 20    | wins 20  |
      | T 2   | 6    | 18    | pushes   |
      | 8 5   | 5    | 18    | pushes   |
      | J 4   | 3    | 17    | loses 20 |
      | 6 9   | 4    | 19    | wins 20  |
      | Q 6   | 5    | 21    | wins 20  |
      | 9 8   | K    | 27    | loses 20 |
      | K 8   | 2    | 20    | wins 20  |
      | 9 T   | 2    | 21    | wins 20  |
      | J Q   | A    | 21    | wins 20  |
      | 7 4   | A    | 12    | loses 20 |
      | 7 4   | 2    | 13    | loses 20 |
      | 6 4   | K    | 20    | wins 20  |
      | 4 5   | 9    | 18    | pushes   |
      | T 2   | T    | 22    | loses 20 |
      | J Q   | 2    | 22    | loses 20 |
      | 7 4   | K    | 21    | wins 20  |
      | A A   | 9    | 21    | wins 20  |
      | A 2   | 5    | 18    | pushes   |
      | 3 A   | T    | 14    | loses 20 |
      | A 4   | 4    | 19    | wins 20  |
      | A 5   | 6    | 12    | loses 20 |
      | A 6   | A    | 18    | pushes   |
      | 7 A   | 3    | 21    | wins 20  |
      | A 8   | K    | 19    | wins 20  |
      | A 9   | 8    | 18    | pushes   |
      | 5 5   | Q    | 20    | wins 20  |

  @double
  Scenario Outline: A doubled hand cannot <action>
    Given seat 1 stakes 10 and is dealt 3 3
    And the dealer shows 7 over a hidden T
    When seat 1 doubles and draws 3
    Then seat 1 tries to <action> and is refused
    And seat 1 holds 3 3 3
    And seat 1 loses 20

    Examples:
      | action |
      | hit    |
      | double |
      | split  |
      | stand  |

  @double @dealer-draw
  Scenario Outline: A double on <stake> <result> when the dealer draws <draws>
    Given seat 1 stakes <stake> and is dealt 6 5
    And the dealer shows 6 over a hidden T
    When seat 1 doubles and draws <card>
    Then the dealer draws <draws>
    And seat 1 <result>

    Examples:
      | stake  | card | draws              | result       |
      | 10     | T    | 5 and stands on 21 | pushes       |
      | 5      | 2    | K and busts        | wins 10      |
      | 25     | 9    | 5 and stands on 21 | loses 50     |
      | 7      | K    | 4 and stands on 20 | wins 14      |
      | 15     | 7    | 2 and stands on 18 | pushes       |
      | 100000 | 9    | 6 and busts        | wins 200000  |
      | 99999  | 4    | A and stands on 17 | loses 199998 |
      | 1      | 9    | A and stands on 17 | wins 2       |

  @double
  Scenario: A double on a stake with cents is paid to the cent
    Given the setting payout_unit is 0.01
    And seat 1 stakes 7.77 and is dealt 6 5
    And the dealer shows 7 over a hidden T
    When seat 1 doubles and draws 9
    Then seat 1 wins 15.54

  @double @bust
  Scenario: A double that busts loses both stakes although the dealer would bust
    Given seat 1 stakes 10 and is dealt T 2
    And the dealer shows 6 over a hidden T
    And the dealer would draw K
    When seat 1 doubles and draws Q
    Then seat 1 loses 20

  @double @hit
  Scenario Outline: <cards> cannot double after a hit of <card>
    Given the setting double_after_hit is false
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    When seat 1 hits and draws <card>
    Then seat 1 is offered only hit and stand
    And seat 1 tries to double and is refused
    When seat 1 hits and draws 9
    And seat 1 stands if asked
    Then seat 1 wins 10

    Examples:
      | cards | card |
      | 2 3   | 6    |
      | 4 2   | 4    |
      | A 2   | 9    |

  @double @hit
  Scenario Outline: A hand may double after hitting <hits> where the table allows it
    Given the setting double_after_hit is true
    And seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 7 over a hidden T
    When seat 1 keeps hitting and draws <hits>
    And seat 1 doubles and draws 9
    Then seat 1 is asked nothing more
    And seat 1 wins 20

    Examples:
      | hits |
      | 6    |
      | 2 3  |

  @double
  Scenario Outline: Where only <range> may double, <cards> are <offer> it
    Given the setting double_on is <range>
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    Then seat 1 is <offer> double
    When seat 1 stands
    Then seat 1 loses 10

    Examples:
      | range         | cards | offer       |
      | 9-11          | 5 3   | not offered |
      | 9-11          | 5 4   | offered     |
      | 9-11          | 6 4   | offered     |
      | 9-11          | 6 5   | offered     |
      | 9-11          | 7 5   | not offered |
      | 10-11         | 5 4   | not offered |
      | 10-11         | 6 4   | offered     |
      | 10-11         | 6 5   | offered     |
      | 10-11         | 7 5   | not offered |
      | 9-11 or 10-11 | A 2   | not offered |

  @double
  Scenario Outline: Where no hand may double, <cards> may not
    Given the setting double_on is none
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 9 over a hidden T
    Then seat 1 is not offered double
    And seat 1 tries to double and is refused
    And seat 1 has 10 at stake
    When seat 1 stands
    Then seat 1 loses 10

    Examples:
      | cards |
      | 5 4   |
      | 6 4   |
      | 6 5   |
      | T 2   |
      | A 6   |

  @double @split-hands
  Scenario: Where no hand may double, neither half of a split may
    Given the setting double_on is none
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 9 over a hidden T
    When seat 1 splits and draws 3 and 2
    Then seat 1 tries to double and is refused
    When seat 1 stands
    Then seat 1 tries to double and is refused
    When seat 1 stands
    Then seat 1 loses 20

  @double @hit
  Scenario: Where no hand may double, a hand that has hit may not
    Given the setting double_on is none
    And seat 1 stakes 10 and is dealt 4 2
    And the dealer shows 9 over a hidden T
    When seat 1 hits and draws 5
    Then seat 1 tries to double and is refused
    When seat 1 stands
    Then seat 1 loses 10
