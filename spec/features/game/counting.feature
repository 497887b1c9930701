@play
Feature: What cards count, and hitting

  @card-values
  Scenario Outline: <card> counts <points> in an opening hand
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 8 over a hidden T
    Then seat 1 totals hard <total>
    When seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | points | cards | total | result   |
      | 2    | 2      | 9 2   | 11    | loses 10 |
      | 3    | 3      | 3 9   | 12    | loses 10 |
      | 4    | 4      | 9 4   | 13    | loses 10 |
      | 5    | 5      | 5 9   | 14    | loses 10 |
      | 6    | 6      | 9 6   | 15    | loses 10 |
      | 7    | 7      | 7 9   | 16    | loses 10 |
      | 8    | 8      | 9 8   | 17    | loses 10 |
      | 9    | 9      | 9 9   | 18    | pushes   |
      | T    | 10     | 9 T   | 19    | wins 10  |
      | J    | 10     | J 9   | 19    | wins 10  |
      | Q    | 10     | 9 Q   | 19    | wins 10  |
      | K    | 10     | K 9   | 19    | wins 10  |

  @card-values @hit
  Scenario Outline: A hit of <card> takes 10 to <total>
    Given seat 1 stakes 10 and is dealt 6 4
    And the dealer shows 7 over a hidden K
    When seat 1 hits and draws <card>
    Then seat 1 holds 6 4 <card>
    And seat 1 totals <total>
    And seat 1 is offered hit and stand
    When seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | total | result   |
      | 2    | 12    | loses 10 |
      | 3    | 13    | loses 10 |
      | 4    | 14    | loses 10 |
      | 5    | 15    | loses 10 |
      | 6    | 16    | loses 10 |
      | 7    | 17    | pushes   |
      | 8    | 18    | wins 10  |
      | 9    | 19    | wins 10  |
      | T    | 20    | wins 10  |
      | J    | 20    | wins 10  |
      | Q    | 20    | wins 10  |
      | K    | 20    | wins 10  |

  @ace @card-values
  Scenario Outline: An ace counts eleven beside <card>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 9 over a hidden 9
    Then seat 1 totals soft <total>
    And seat 1 has no blackjack
    When seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | cards | total | result   |
      | A    | A A   | 12    | loses 10 |
      | 2    | A 2   | 13    | loses 10 |
      | 3    | 3 A   | 14    | loses 10 |
      | 4    | A 4   | 15    | loses 10 |
      | 5    | 5 A   | 16    | loses 10 |
      | 6    | A 6   | 17    | loses 10 |
      | 7    | 7 A   | 18    | pushes   |
      | 8    | A 8   | 19    | wins 10  |
      | 9    | 9 A   | 20    | wins 10  |

  @ace @hit
  Scenario Outline: <cards> and then <hits> make <total>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 8 over a hidden Q
    When seat 1 keeps hitting and draws <hits>
    Then seat 1 totals <total>
    When seat 1 stands if asked
    Then seat 1 <result>

    Examples:
      | cards | hits    | total   | result   |
      | A 5   | Q       | hard 16 | loses 10 |
      | A 5   | 5       | soft 21 | wins 10  |
      | A 5   | 6       | hard 12 | loses 10 |
      | A 6   | A       | soft 18 | pushes   |
      | A 7   | K       | hard 18 | pushes   |
      | A 8   | J       | hard 19 | wins 10  |
      | A 9   | 2       | hard 12 | loses 10 |
      | A 9   | A       | soft 21 | wins 10  |
      | A 5   | T 4     | hard 20 | wins 10  |
      | A 2   | 9 9     | hard 21 | wins 10  |
      | 6 4   | A       | soft 21 | wins 10  |
      | 6 5   | A       | hard 12 | loses 10 |
      | T 7   | A       | hard 18 | pushes   |
      | K Q   | A       | hard 21 | wins 10  |
      | 2 3   | A 3     | soft 19 | wins 10  |
      | 4 3   | A 8 4   | hard 20 | wins 10  |
      | A A   | 7       | soft 19 | wins 10  |
      | A A   | 9       | soft 21 | wins 10  |
      | A A   | T       | hard 12 | loses 10 |
      | A A   | T 8     | hard 20 | wins 10  |
      | A A   | 7 J     | hard 19 | wins 10  |
      | A A   | A 6     | soft 19 | wins 10  |
      | A A   | A 9 7   | hard 19 | wins 10  |
      | A A   | A A 7   | soft 21 | wins 10  |
      | A A   | A A K 4 | hard 18 | pushes   |
      | A A   | A A A 5 | soft 20 | wins 10  |
      | T 5   | A A A A | hard 19 | wins 10  |
      | 9 A   | K       | hard 20 | wins 10  |

  @hit @bust
  Scenario Outline: <cards> bust on <hits>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    When seat 1 keeps hitting and draws <hits>
    Then seat 1 totals <total>
    And seat 1 has bust
    And seat 1 is asked nothing more
    And seat 1 tries to <action> and is refused
    And seat 1 loses 10

    Examples:
      | cards | hits      | total | action |
      | T 2   | T         | 22    | hit    |
      | 9 3   | J         | 22    | stand  |
      | 8 5   | Q         | 23    | double |
      | 7 7   | K         | 24    | split  |
      | T 5   | 7         | 22    | hit    |
      | T 6   | 6         | 22    | stand  |
      | 9 7   | 9         | 25    | hit    |
      | T 7   | 5         | 22    | hit    |
      | T 8   | 8         | 26    | hit    |
      | T 8   | 4         | 22    | hit    |
      | T 9   | 3         | 22    | hit    |
      | K J   | 2         | 22    | hit    |
      | Q Q   | T         | 30    | hit    |
      | A 5   | T 6       | 22    | hit    |
      | A A   | K K       | 22    | hit    |
      | 2 3   | 4 5 8     | 22    | hit    |
      | 2 2   | 3 3 4 2 9 | 25    | hit    |

  @hit @win @lose
  Scenario Outline: <cards> and <hits> are an ordinary <total>, with no bonus
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden T
    When seat 1 keeps hitting and draws <hits>
    Then seat 1 totals <total>
    And seat 1 has no blackjack
    When seat 1 stands if asked
    Then seat 1 <result>

    Examples:
      | cards | hits      | total | up | result   |
      | 7 7   | 7         | 21    | K  | wins 10  |
      | 7S 7S | 7S        | 21    | 7  | wins 10  |
      | 7H 7D | 7C        | 21    | 9  | wins 10  |
      | 6 7   | 8         | 21    | Q  | wins 10  |
      | 6H 7H | 8H        | 21    | 8  | wins 10  |
      | 8S 6S | 7S        | 21    | 9  | wins 10  |
      | 5 6   | K         | 21    | J  | wins 10  |
      | 2 3   | 4 8       | 17    | 8  | loses 10 |
      | 2 3   | 4 2 5     | 16    | 7  | loses 10 |
      | 2 3   | 4 5 4     | 18    | 8  | pushes   |
      | 2 3   | 4 5 7     | 21    | T  | wins 10  |
      | AD 2D | 3D 4D 5D  | 15    | 9  | loses 10 |
      | 2 2   | 3 3 4 4   | 18    | 9  | loses 10 |
      | 2 2   | 3 3 4 5   | 19    | 9  | pushes   |
      | 2 3   | 2 4 4 6   | 21    | K  | wins 10  |
      | 2 2   | 2 3 3 3 2 | 17    | 8  | loses 10 |
      | 2 2   | 2 3 3 4 4 | 20    | K  | pushes   |
      | 2 2   | 3 3 3 4 4 | 21    | 9  | wins 10  |

  @hit @card-cap
  Scenario Outline: A hand may hit on to <count> cards, and is paid on its total
    Given the setting max_cards is 0
    And seat 1 stakes 10 and is dealt 2S 2H
    And the dealer shows 9 over a hidden T
    When seat 1 keeps hitting and draws <hits>
    Then seat 1 totals <total>
    And seat 1 is offered hit
    When seat 1 stands
    Then seat 1 <result>

    Examples:
      | count | hits                | total | result   |
      | 8     | 2 2 3 3 A A         | 16    | loses 10 |
      | 8     | 2 2 3 3 3 3         | 20    | wins 10  |
      | 9     | 2 2 2 2 2 2 3       | 19    | pushes   |
      | 9     | 2 2 3 3 A A A       | 17    | loses 10 |
      | 10    | 2 2 3 3 A A 2 2     | 20    | wins 10  |
      | 12    | 2 2 2 2 A A A A A A | 18    | loses 10 |

  @hit @card-cap @bust
  Scenario: A ninth card can bust a hand
    Given the setting max_cards is 0
    And seat 1 stakes 10 and is dealt 2 2
    And the dealer shows 9 over a hidden T
    When seat 1 keeps hitting and draws 2 2 3 3 A A K
    Then seat 1 has bust
    And seat 1 loses 10

  @hit
  Scenario Outline: A drawn 21 stands by itself
    Given the setting stand_on_21 is true
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 9 over a hidden T
    When seat 1 hits and draws <card>
    Then seat 1 is asked nothing more
    And seat 1 tries to hit and is refused
    And seat 1 wins 10

    Examples:
      | cards | card |
      | T 5   | 6    |
      | A 4   | 6    |

  @hit @ace
  Scenario Outline: A drawn 21 that is still asked may hit
    Given the setting stand_on_21 is false
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 9 over a hidden T
    When seat 1 hits and draws 6
    Then seat 1 is offered hit and stand
    When seat 1 hits and draws <card>
    And seat 1 stands if asked
    Then seat 1 <result>

    Examples:
      | cards | card | result   |
      | T 5   | A    | loses 10 |
      | A 4   | 9    | wins 10  |

  @card-cap @hit
  Scenario Outline: A hand of <cap> cards takes no more and <result>
    Given the setting max_cards is <cap>
    And the setting at_max_cards is <at>
    And seat 1 stakes 10 and is dealt 2 2
    And the dealer shows 9 over a hidden T
    When seat 1 keeps hitting and draws <hits>
    Then seat 1 is offered hit
    When seat 1 hits and draws <last>
    Then seat 1 is asked nothing more
    And seat 1 tries to hit and is refused
    And seat 1 tries to double and is refused
    And seat 1 <result>

    Examples:
      | cap | at                         | hits          | last | result   |
      | 8   | stand                      | 2 2 3 3 A     | A    | loses 10 |
      | 8   | stand                      | 2 2 3 3 A     | 4    | pushes   |
      | 8   | stand                      | 2 2 3 3 A     | 5    | wins 10  |
      | 8   | stand or win or win-always | 2 2 3 3 A     | 6    | wins 10  |
      | 8   | stand or win or win-always | 2 2 3 3 A     | 7    | loses 10 |
      | 8   | win or win-always          | 2 2 3 3 A     | A    | wins 10  |
      | 8   | win or win-always          | 2 2 3 3 A     | 4    | wins 10  |
      | 8   | stand                      | 2 2 3 3 2     | A    | loses 10 |
      | 10  | stand                      | 2 2 3 3 A A A | A    | loses 10 |
      | 10  | win or win-always          | 2 2 3 3 A A A | A    | wins 10  |
      | 10  | stand or win or win-always | 2 2 3 3 A A A | K    | loses 10 |
      | 5   | stand                      | 3 4           | 5    | loses 10 |
      | 5   | stand                      | 3 4           | 8    | pushes   |
      | 5   | win or win-always          | 3 4           | 8    | wins 10  |
      | 5   | stand or win or win-always | 5 6           | K    | loses 10 |
      | 6   | stand                      | 2 2 3         | 5    | loses 10 |
      | 6   | stand                      | 2 2 3         | 8    | pushes   |
      | 6   | win or win-always          | 2 2 3         | 5    | wins 10  |
      | 6   | win or win-always          | 2 2 3         | 8    | wins 10  |
      | 6   | win or win-always          | A A 2         | A    | wins 10  |
      | 6   | stand or win or win-always | 2 2 3         | T    | wins 10  |
      | 6   | stand or win or win-always | 3 4 4         | 7    | loses 10 |
      | 7   | stand                      | 2 2 3 A       | 4    | loses 10 |
      | 7   | win or win-always          | 2 2 3 A       | 4    | wins 10  |
      | 7   | stand or win or win-always | 2 2 3 A       | K    | loses 10 |
      | 9   | stand                      | 2 2 3 3 A A   | A    | loses 10 |
      | 9   | win or win-always          | 2 2 3 3 A A   | A    | wins 10  |
      | 9   | stand or win or win-always | 2 2 3 3 A A   | K    | loses 10 |

  @card-cap @split-hands
  Scenario: A split hand counts its own eight cards
    Given the setting max_cards is 8
    And the setting at_max_cards is stand
    And seat 1 stakes 10 and is dealt 3 3
    And the dealer shows 9 over a hidden T
    When seat 1 splits and draws 2 and T
    And seat 1 keeps hitting and draws 2 2 2 2 A A
    Then hand 1 of seat 1 is asked nothing more
    When hand 2 of seat 1 hits and draws 7
    And hand 2 of seat 1 stands
    Then hand 1 of seat 1 loses 10
    And hand 2 of seat 1 wins 10

  @hit @card-cap
  Scenario Outline: A table with a cap of five cards lets the hand <at>
    Given the setting max_cards is 5
    And the setting at_max_cards is <at>
    And seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 9 over a hidden T
    When seat 1 keeps hitting and draws 2 4 5
    Then seat 1 tries to hit and is refused
    And seat 1 <result>

    Examples:
      | at    | result   |
      | stand | loses 10 |
      | win   | wins 10  |

  @card-cap @lose
  Scenario Outline: A hand one card short of a winning cap of <cap> is paid on its total
    Given the setting max_cards is <cap>
    And the setting at_max_cards is win or win-always
    And seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 9 over a hidden T
    When seat 1 keeps hitting and draws <hits>
    And seat 1 stands
    Then seat 1 loses 10

    Examples:
      | cap | hits      |
      | 5   | 4 6       |
      | 6   | 2 4 5     |
      | 7   | 2 2 3 4   |
      | 8   | 2 2 2 3 3 |

  @card-cap @split-hands
  Scenario Outline: A split hand wins with its own <cap> cards, and the other half is paid on its total
    Given the setting max_cards is <cap>
    And the setting at_max_cards is win or win-always
    And seat 1 stakes 20 and is dealt 3 3
    And the dealer shows K over a hidden Q
    When seat 1 splits and draws 2 and T
    And seat 1 keeps hitting and draws <hits>
    Then hand 1 of seat 1 is asked nothing more
    When hand 2 of seat 1 hits and draws 5
    And hand 2 of seat 1 stands
    Then hand 1 of seat 1 wins 20
    And hand 2 of seat 1 loses 20

    Examples:
      | cap | hits      |
      | 5   | 2 4 5     |
      | 6   | 2 2 3 4   |
      | 7   | 2 2 2 3 3 |
