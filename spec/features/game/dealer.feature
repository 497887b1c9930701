@play
Feature: The dealer's hand

  @dealer-stand @card-values
  Scenario Outline: The dealer stands on <up> <hole>
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws nothing
    And the dealer totals <total>
    And seat 1 <result>

    Examples:
      | up | hole | total   | result   |
      | T  | 7    | hard 17 | wins 10  |
      | 7  | J    | hard 17 | wins 10  |
      | 9  | 8    | hard 17 | wins 10  |
      | 8  | 9    | hard 17 | wins 10  |
      | Q  | 8    | hard 18 | wins 10  |
      | 9  | 9    | hard 18 | wins 10  |
      | 9  | K    | hard 19 | pushes   |
      | J  | Q    | hard 20 | loses 10 |
      | K  | T    | hard 20 | loses 10 |
      | 6  | A    | soft 17 | wins 10  |
      | 7  | A    | soft 18 | wins 10  |
      | 8  | A    | soft 19 | pushes   |
      | 9  | A    | soft 20 | loses 10 |

  @dealer-draw @card-values
  Scenario Outline: The dealer draws <draws> to <up> <hole>
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws <draws> and stands on <total>
    And seat 1 <result>

    Examples:
      | up | hole | draws         | total | result   |
      | T  | 6    | A             | 17    | wins 10  |
      | 6  | T    | 2             | 18    | wins 10  |
      | 9  | 7    | 3             | 19    | pushes   |
      | 8  | 8    | 4             | 20    | loses 10 |
      | 7  | 9    | 5             | 21    | loses 10 |
      | J  | 5    | 6             | 21    | loses 10 |
      | Q  | 4    | 7             | 21    | loses 10 |
      | K  | 3    | 4             | 17    | wins 10  |
      | 2  | T    | 8             | 20    | loses 10 |
      | 3  | 8    | 9             | 20    | loses 10 |
      | 4  | 6    | T             | 20    | loses 10 |
      | 5  | 6    | J             | 21    | loses 10 |
      | 2  | 5    | Q             | 17    | wins 10  |
      | 4  | 4    | K             | 18    | wins 10  |
      | 6  | 4    | A             | 21    | loses 10 |
      | 2  | 2    | T 3           | 17    | wins 10  |
      | 3  | 2    | A 2           | 18    | wins 10  |
      | 5  | A    | A             | 17    | wins 10  |
      | 5  | A    | 2             | 18    | wins 10  |
      | 5  | A    | 5             | 21    | loses 10 |
      | 5  | A    | 6 5           | 17    | wins 10  |
      | 5  | A    | T 4           | 20    | loses 10 |
      | 4  | A    | 2             | 17    | wins 10  |
      | 4  | A    | 7 7           | 19    | pushes   |
      | 2  | A    | 4             | 17    | wins 10  |
      | 3  | A    | K 3           | 17    | wins 10  |
      | 2  | 4    | A             | 17    | wins 10  |
      | 3  | 4    | A             | 18    | wins 10  |
      | 2  | 2    | A A A         | 17    | wins 10  |
      | 6  | 5    | A 5           | 17    | wins 10  |
      | T  | 2    | 4 A           | 17    | wins 10  |
      | T  | 2    | 4 5           | 21    | loses 10 |
      | 7  | 5    | A A A A A     | 17    | wins 10  |
      | 2  | 3    | 4 5 3         | 17    | wins 10  |
      | 2  | 2    | 2 2 2 2 2 2 2 | 18    | wins 10  |
      | 2  | 3    | 2 3 2 4 5     | 21    | loses 10 |
      | 2  | A    | A A A A       | 17    | wins 10  |
      | 7  | 7    | 7             | 21    | loses 10 |

  @dealer-draw @dealer-bust
  Scenario Outline: The dealer busts with <total> on <up> <hole> <draws>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws <draws> and busts with <total>
    And seat 1 wins 10

    Examples:
      | cards | up | hole | draws     | total |
      | 2 2   | T  | 6    | 6         | 22    |
      | 2 3   | 6  | J    | 7         | 23    |
      | 4 2   | 9  | 7    | 8         | 24    |
      | 3 4   | 8  | 8    | 9         | 25    |
      | 5 3   | Q  | 6    | T         | 26    |
      | 4 5   | 2  | K    | J         | 22    |
      | 6 4   | 3  | T    | Q         | 23    |
      | 7 4   | 4  | T    | K         | 24    |
      | T 2   | 5  | T    | 7         | 22    |
      | 8 5   | 5  | A    | T 6       | 22    |
      | J 4   | 2  | 2    | 8 4 9     | 25    |
      | 6 9   | 2  | 3    | 2 3 2 4 K | 26    |
      | Q 6   | 7  | 5    | T         | 22    |
      | 9 8   | 6  | 6    | A 9       | 22    |
      | K 8   | 4  | A    | 9 8       | 22    |
      | 9 T   | K  | 5    | 8         | 23    |
      | J Q   | T  | 2    | Q         | 22    |

  @dealer-draw @dealer-stand @ace
  Scenario Outline: Under an ace with <hole> the dealer draws <draws>
    Given seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden <hole>
    When seat 1 declines insurance
    And seat 1 stands
    Then the dealer draws <draws>
    And seat 1 <result>

    Examples:
      | hole | draws                  | result   |
      | A    | 5 and stands on 17     | wins 10  |
      | A    | T 8 and stands on 20   | loses 10 |
      | A    | A A 4 and stands on 18 | wins 10  |
      | A    | K Q and busts with 22  | wins 10  |
      | 2    | 8 and stands on 21     | loses 10 |
      | 3    | 9 6 and stands on 19   | pushes   |
      | 4    | A 2 and stands on 18   | wins 10  |
      | 5    | A and stands on 17     | wins 10  |
      | 5    | J 9 and busts with 25  | wins 10  |
      | 6    | nothing                | wins 10  |
      | 7    | nothing                | wins 10  |
      | 8    | nothing                | pushes   |
      | 9    | nothing                | loses 10 |

  @dealer-draw
  Scenario Outline: The dealer draws on <up> <hole> though level with or ahead of <cards>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws <draws>
    And seat 1 <result>

    Examples:
      | cards | up | hole | draws              | result   |
      | T 2   | T  | 3    | T and busts        | wins 10  |
      | T 6   | 9  | 7    | K and busts        | wins 10  |
      | T 5   | T  | 6    | A and stands on 17 | loses 10 |
      | 9 4   | 5  | A    | 3 and stands on 19 | loses 10 |

  @dealer-stand
  Scenario Outline: The dealer stands on <up> <hole> though behind <cards>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws nothing
    And seat 1 wins 10

    Examples:
      | cards | up | hole |
      | T 8   | 6  | A    |
      | A 7   | T  | 7    |
      | K K   | 7  | A    |

  @dealer-stand
  Scenario Outline: A dealer who hits soft 17 draws <draws> to <up> <hole>
    Given the setting dealer_hits_soft_17 is true
    And seat 1 stakes 10 and is dealt T 8
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws <draws>
    And seat 1 <result>

    Examples:
      | up | hole | draws                   | result   |
      | 6  | A    | 4 and stands on 21      | loses 10 |
      | 6  | A    | T and stands on 17      | wins 10  |
      | 2  | 4    | A A and stands on 18    | pushes   |
      | T  | 7    | nothing                 | wins 10  |
      | 7  | A    | nothing                 | pushes   |
      | 2  | A    | 4 2 and stands on 19    | loses 10 |
      | 3  | 3    | A 5 K and busts with 22 | wins 10  |
      | 5  | A    | A 9 2 and stands on 18  | pushes   |
      | T  | 6    | A and stands on 17      | wins 10  |
      | 5  | A    | K A and stands on 17    | wins 10  |

  @dealer-stand @ace
  Scenario: A dealer who hits soft 17 draws to an ace over a 6
    Given the setting dealer_hits_soft_17 is true
    And seat 1 stakes 10 and is dealt T 8
    And the dealer shows A over a hidden 6
    When seat 1 declines insurance
    And seat 1 stands
    Then the dealer draws 3 and stands on 20
    And seat 1 loses 10
