@play
Feature: Who wins, and what is paid

  @win @lose @push
  Scenario Outline: <total> <result> against <dealer>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 totals <total>
    When seat 1 stands
    Then the dealer totals <dealer>
    And seat 1 <result>

    Examples:
      | cards | total | up | hole | dealer | result   |
      | 2 2   | 4     | 7  | T    | 17     | loses 10 |
      | 2 3   | 5     | 8  | J    | 18     | loses 10 |
      | 4 2   | 6     | Q  | 9    | 19     | loses 10 |
      | 3 4   | 7     | K  | T    | 20     | loses 10 |
      | 5 3   | 8     | 7  | T    | 17     | loses 10 |
      | 4 5   | 9     | 8  | J    | 18     | loses 10 |
      | 6 4   | 10    | Q  | 9    | 19     | loses 10 |
      | 7 4   | 11    | K  | T    | 20     | loses 10 |
      | T 2   | 12    | 7  | T    | 17     | loses 10 |
      | 8 5   | 13    | 8  | J    | 18     | loses 10 |
      | J 4   | 14    | Q  | 9    | 19     | loses 10 |
      | 6 9   | 15    | 7  | T    | 17     | loses 10 |
      | 6 9   | 15    | 8  | J    | 18     | loses 10 |
      | 6 9   | 15    | Q  | 9    | 19     | loses 10 |
      | 6 9   | 15    | K  | T    | 20     | loses 10 |
      | Q 6   | 16    | 7  | T    | 17     | loses 10 |
      | Q 6   | 16    | 8  | J    | 18     | loses 10 |
      | Q 6   | 16    | Q  | 9    | 19     | loses 10 |
      | Q 6   | 16    | K  | T    | 20     | loses 10 |
      | 9 8   | 17    | 7  | T    | 17     | pushes   |
      | 9 8   | 17    | 8  | J    | 18     | loses 10 |
      | 9 8   | 17    | Q  | 9    | 19     | loses 10 |
      | 9 8   | 17    | K  | T    | 20     | loses 10 |
      | K 8   | 18    | 7  | T    | 17     | wins 10  |
      | K 8   | 18    | 8  | J    | 18     | pushes   |
      | K 8   | 18    | Q  | 9    | 19     | loses 10 |
      | K 8   | 18    | K  | T    | 20     | loses 10 |
      | 9 T   | 19    | 7  | T    | 17     | wins 10  |
      | 9 T   | 19    | 8  | J    | 18     | wins 10  |
      | 9 T   | 19    | Q  | 9    | 19     | pushes   |
      | 9 T   | 19    | K  | T    | 20     | loses 10 |
      | J Q   | 20    | 7  | T    | 17     | wins 10  |
      | J Q   | 20    | 8  | J    | 18     | wins 10  |
      | J Q   | 20    | Q  | 9    | 19     | wins 10  |
      | J Q   | 20    | K  | T    | 20     | pushes   |

  @lose
  Scenario Outline: <cards> lose to a drawn 21
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 6 over a hidden 8
    When seat 1 stands
    Then the dealer draws 7 and stands on 21
    And seat 1 loses 10

    Examples:
      | cards |
      | T 2   |
      | Q 6   |
      | 9 8   |
      | K 8   |
      | 9 T   |
      | J Q   |

  @win @push @dealer-bust
  Scenario Outline: A drawn 21 <result> when the dealer draws <draws>
    Given seat 1 stakes 10 and is dealt 9 5
    And the dealer shows 6 over a hidden T
    When seat 1 hits and draws 7
    And seat 1 stands if asked
    Then the dealer draws <draws>
    And seat 1 <result>

    Examples:
      | draws               | result  |
      | A and stands on 17  | wins 10 |
      | 2 and stands on 18  | wins 10 |
      | 3 and stands on 19  | wins 10 |
      | 4 and stands on 20  | wins 10 |
      | 5 and stands on 21  | pushes  |
      | 6 and busts with 22 | wins 10 |
      | T and busts with 26 | wins 10 |

  @push @ace
  Scenario Outline: <cards> tie with <up> <hole>, soft or hard
    Given seat 1 stakes 25 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then seat 1 pushes

    Examples:
      | cards | up | hole |
      | A 6   | T  | 7    |
      | T 7   | 6  | A    |
      | A 7   | 7  | A    |
      | 9 A   | K  | Q    |

  @bust
  Scenario Outline: A bust of <total> loses although the dealer would bust on <draw>
    Given seat 1 stakes 10 and is dealt T 6
    And the dealer shows 6 over a hidden T
    And the dealer would draw <draw>
    When seat 1 hits and draws <card>
    Then seat 1 loses 10

    Examples:
      | card | total | draw |
      | 6    | 22    | 6    |
      | 6    | 22    | K    |
      | Q    | 26    | 6    |
      | 8    | 24    | 8    |

  @blackjack @blackjack-pays
  Scenario Outline: <cards> are a blackjack, paid 3:2
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden T
    Then seat 1 has blackjack
    And seat 1 is asked nothing more
    And seat 1 tries to <action> and is refused
    And seat 1 wins 15

    Examples:
      | cards | up | action |
      | A T   | 7  | hit    |
      | A J   | 8  | double |
      | A Q   | 9  | stand  |
      | A K   | T  | split  |
      | T A   | J  | hit    |
      | J A   | Q  | double |
      | Q A   | K  | stand  |
      | K A   | 7  | split  |
      | AS JS | 8  | hit    |
      | AH KH | 9  | double |
      | QD AD | T  | stand  |
      | TC AC | J  | split  |
      | AS JC | Q  | hit    |

  @blackjack @blackjack-pays
  Scenario Outline: A blackjack wins under <up> whether or not the dealer draws on
    Given seat 1 stakes 20 and is dealt A Q
    And the dealer shows <up> over a hidden <hole>
    And the dealer would draw <draws>
    Then seat 1 wins 30

    Examples:
      | up | hole | draws |
      | 2  | 9    | T     |
      | 3  | T    | 8     |
      | 4  | T    | K     |
      | 5  | A    | 5     |
      | 6  | T    | A     |

  @blackjack-pays @several-seats
  Scenario: A blackjack beats the drawn 21 that ties another hand
    Given seat 1 stakes 10 and is dealt J A
    And seat 2 stakes 20 and is dealt 6 5
    And the dealer shows 6 over a hidden 5
    When seat 2 hits and draws T
    And seat 2 stands if asked
    Then the dealer draws K and stands on 21
    And seat 1 wins 15
    And seat 2 pushes

  @blackjack @dealer-blackjack @push
  Scenario Outline: Blackjack <cards> ties with the blackjack <up> A
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden A
    Then seat 1 is asked nothing more
    And the dealer has blackjack
    And seat 1 pushes

    Examples:
      | cards | up |
      | A T   | T  |
      | J A   | Q  |
      | A Q   | K  |
      | K A   | J  |

  @dealer-blackjack
  Scenario Outline: <cards> lose to the blackjack <up> A
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden A
    When seat 1 stands if asked
    Then the dealer has blackjack
    And the dealer draws nothing
    And seat 1 loses 10

    Examples:
      | cards | up |
      | K Q   | T  |
      | A 9   | J  |
      | T 7   | Q  |
      | 5 6   | K  |

  @win
  Scenario Outline: A win on <stake> is paid even money
    Given seat 1 stakes <stake> and is dealt T K
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 wins <stake>

    Examples:
      | stake  |
      | 5      |
      | 6      |
      | 7      |
      | 13     |
      | 25     |
      | 99     |
      | 101    |
      | 255    |
      | 256    |
      | 999    |
      | 1000   |
      | 4999   |
      | 10000  |
      | 32768  |
      | 65537  |
      | 99999  |
      | 100000 |
      | 1      |
      | 2      |
      | 3      |

  @lose @push
  Scenario Outline: A stake of <stake> is lost whole, or returned whole
    Given seat 1 stakes <stake> and is dealt T 8
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 loses <stake>
    When the next round begins
    Given seat 1 stakes <stake> and is dealt T 9
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 pushes

    Examples:
      | stake  |
      | 5      |
      | 37     |
      | 100000 |
      | 5.01   |
      | 12.75  |
      | 1      |

  @blackjack-pays
  Scenario Outline: A blackjack on <stake> wins <win>
    Given seat 1 stakes <stake> and is dealt A K
    And the dealer shows 9 over a hidden T
    Then seat 1 wins <win>

    Examples:
      | stake  | win    |
      | 6      | 9      |
      | 14     | 21     |
      | 50     | 75     |
      | 100    | 150    |
      | 502    | 753    |
      | 1000   | 1500   |
      | 10000  | 15000  |
      | 100000 | 150000 |
      | 2      | 3      |

  @blackjack-pays
  Scenario Outline: A blackjack on the odd stake <stake> is paid to the half
    Given the setting payout_unit is 0.01 or 0.5
    And seat 1 stakes <stake> and is dealt T A
    And the dealer shows 9 over a hidden 9
    Then seat 1 wins <win>

    Examples:
      | stake | win       |
      | 5     | 7.50      |
      | 7     | 10.50     |
      | 25    | 37.50     |
      | 101   | 151.50    |
      | 99999 | 149998.50 |
      | 1     | 1.50      |
      | 3     | 4.50      |

  @blackjack-pays
  Scenario Outline: A blackjack on <stake> is rounded <rounding> to <unit>
    Given the setting payout_unit is <unit>
    And the setting rounding is <rounding>
    And seat 1 stakes <stake> and is dealt A J
    And the dealer shows 9 over a hidden 9
    Then seat 1 wins <win>

    Examples:
      | unit | rounding              | stake | win   |
      | 1    | down                  | 5     | 7     |
      | 1    | down                  | 7     | 10    |
      | 1    | half-up               | 5     | 8     |
      | 1    | half-up               | 7     | 11    |
      | 1    | up                    | 5     | 8     |
      | 0.01 | down                  | 5.01  | 7.51  |
      | 0.01 | down                  | 10.05 | 15.07 |
      | 0.01 | half-up               | 5.03  | 7.55  |
      | 0.01 | up                    | 5.01  | 7.52  |
      | 0.01 | down or half-up or up | 5.10  | 7.65  |
      | 0.01 | down or half-up or up | 8.20  | 12.30 |
      | 0.5  | down                  | 5.50  | 8     |
      | 0.5  | half-up               | 5.10  | 7.50  |
      | 0.5  | half-up               | 5.50  | 8.50  |
      | 0.5  | up                    | 5.10  | 8     |
      | 1    | half-up               | 5.50  | 8     |
      | 1    | half-up               | 6.30  | 9     |
      | 1    | up                    | 5.50  | 9     |

  @win
  Scenario Outline: A win on <stake> is paid to the cent
    Given the setting payout_unit is 0.01
    And seat 1 stakes <stake> and is dealt T K
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 wins <stake>

    Examples:
      | stake    |
      | 5.01     |
      | 5.10     |
      | 8.20     |
      | 19.99    |
      | 1234.56  |
      | 99999.99 |

  @win
  Scenario Outline: Winnings are rounded <rounding>, and the stake is not
    Given the setting payout_unit is 1
    And the setting rounding is <rounding>
    And seat 1 stakes 5.25 and is dealt T K
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 wins <win>

    Examples:
      | rounding        | win |
      | down or half-up | 5   |
      | up              | 6   |

  @blackjack-pays
  Scenario Outline: A table that pays <odds> gives <win> on 10
    Given the setting blackjack_pays is <odds>
    And seat 1 stakes 10 and is dealt A K
    And the dealer shows 9 over a hidden T
    Then seat 1 wins <win>

    Examples:
      | odds | win |
      | 6:5  | 12  |
      | 1:1  | 10  |

  @blackjack @blackjack-pays
  Scenario Outline: At <odds>, <cards> on <stake> win <win> under <up>
    Given the setting blackjack_pays is <odds>
    And seat 1 stakes <stake> and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 has blackjack
    And seat 1 is asked nothing more
    And seat 1 wins <win>

    Examples:
      | odds | cards | stake | up | hole | win  |
      | 6:5  | T A   | 5     | 7  | K    | 6    |
      | 6:5  | A J   | 25    | K  | Q    | 30   |
      | 6:5  | QS AS | 1000  | 8  | 9    | 1200 |
      | 7:5  | K A   | 25    | T  | 8    | 35   |
      | 1:1  | A Q   | 25    | J  | 7    | 25   |
      | 2:1  | A T   | 25    | 9  | 9    | 50   |

  @blackjack-pays
  Scenario Outline: At 6:5, a blackjack on 7 is rounded <rounding> to <unit>
    Given the setting blackjack_pays is 6:5
    And the setting payout_unit is <unit>
    And the setting rounding is <rounding>
    And seat 1 stakes 7 and is dealt A K
    And the dealer shows 9 over a hidden T
    Then seat 1 wins <win>

    Examples:
      | unit | rounding              | win  |
      | 0.01 | down or half-up or up | 8.40 |
      | 0.5  | down                  | 8    |
      | 0.5  | half-up or up         | 8.50 |
      | 1    | down or half-up       | 8    |
      | 1    | up                    | 9    |
