@play
Feature: The deal and the order of play

  @deal
  Scenario Outline: The <hole> dealer card is the hidden one
    Given the setting hole_card is <hole>
    And seat 1 stakes 10
    And the shoe holds TS <early> QC <late>
    When seat 1 stands
    Then seat 1 holds TS QC
    And the dealer holds 8D KH
    And seat 1 wins 10

    Examples:
      | hole   | early | late |
      | second | 8D    | KH   |
      | first  | KH    | 8D   |

  @deal @several-seats
  Scenario Outline: Cards go round the seats twice in <order> order, with the dealer last
    Given the setting seat_order is <order>
    And the setting hole_card is second
    And seat 1 stakes 10
    And seat 3 stakes 20
    And the shoe holds TS 9H 8D QC 7S KH
    When seat <first> stands
    And seat <second> stands
    Then seat <first> holds TS QC
    And seat <second> holds 9H 7S
    And the dealer holds 8D KH
    And seat 1 <one>
    And seat 3 <three>

    Examples:
      | order      | first | second | one      | three    |
      | ascending  | 1     | 3      | wins 10  | loses 20 |
      | descending | 3     | 1      | loses 10 | wins 20  |

  @deal @dealer-turn
  Scenario: With no hole card, the second dealer card follows the play
    Given the setting hole_card is none
    And seat 1 stakes 10 and is dealt 5 4
    And the dealer shows 6 over a hidden T
    When seat 1 hits and draws 9
    And seat 1 stands
    Then the dealer draws 3 and stands on 19
    And the cards leave the shoe in the order 5 6 4 9 T 3
    And seat 1 loses 10

  @deal @dealer-blackjack
  Scenario Outline: With no hole card, a late blackjack takes <takes> stakes
    Given the setting hole_card is none
    And the setting dealer_blackjack_takes is <takes>
    And seat 1 stakes 10 and is dealt 6 5
    And the dealer shows K over a hidden A
    When seat 1 doubles and draws 9
    Then the dealer has blackjack
    And seat 1 loses <loss>

    Examples:
      | takes    | loss |
      | all      | 20   |
      | original | 10   |

  @deal @card-values
  Scenario Outline: <cards> against <up> <hole> keep their suits and earn nothing for them
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 holds <cards>
    When seat 1 stands
    Then the dealer holds <up> <hole>
    And seat 1 <result>

    Examples:
      | cards | up | hole | result   |
      | KH QH | 9H | TH   | wins 10  |
      | JS JS | 8C | KD   | wins 10  |
      | 9D 9D | 9S | 9C   | pushes   |
      | 8C 8S | TD | 7H   | loses 10 |
      | AS 9S | JC | 9D   | wins 10  |
      | QD QH | QS | QC   | pushes   |
      | AD 7C | KS | 7D   | wins 10  |
      | 2H 3H | 7S | JH   | loses 10 |

  @stand
  Scenario Outline: A hand that has stood cannot <action>
    Given seat 1 stakes 10 and is dealt 5 5
    And the dealer shows 7 over a hidden T
    When seat 1 stands
    Then seat 1 is asked nothing more
    And seat 1 tries to <action> and is refused
    And seat 1 holds 5 5
    And seat 1 loses 10

    Examples:
      | action |
      | hit    |
      | stand  |
      | double |
      | split  |
      | insure |

  @surrender
  Scenario Outline: There is no surrender of <cards> against <up>
    Given the setting surrender is none
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 is not offered surrender
    And seat 1 tries to surrender and is refused
    When seat 1 stands
    Then seat 1 loses 10

    Examples:
      | cards | up | hole |
      | T 6   | K  | 9    |
      | 9 6   | 9  | T    |
      | 8 8   | T  | 7    |

  @surrender
  Scenario Outline: A late surrender of <stake> gives half back
    Given the setting surrender is late or early
    And seat 1 stakes <stake> and is dealt T 6
    And the dealer shows K over a hidden 9
    When seat 1 surrenders
    Then seat 1 tries to hit and is refused
    And seat 1 loses <half>

    Examples:
      | stake | half  |
      | 10    | 5     |
      | 25    | 12.50 |

  @surrender
  Scenario Outline: <cards> are surrendered against <up> at the first decision
    Given the setting surrender is late or early
    And seat 1 stakes 40 and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    Then seat 1 is offered surrender
    When seat 1 surrenders
    Then seat 1 loses 20

    Examples:
      | cards | up | hole |
      | 8 8   | 9  | T    |
      | A 5   | 7  | J    |
      | K Q   | 8  | 9    |

  @surrender @insurance-lose
  Scenario: A late surrender under an ace follows the insurance
    Given the setting surrender is late or early
    And seat 1 stakes 20 and is dealt T 6
    And the dealer shows A over a hidden 8
    When seat 1 takes insurance
    And seat 1 surrenders
    Then seat 1 loses 10 on insurance
    And seat 1 loses 20

  @surrender @hit
  Scenario: A late surrender is refused after a hit
    Given the setting surrender is late or early
    And seat 1 stakes 10 and is dealt T 2
    And the dealer shows K over a hidden 9
    When seat 1 hits and draws 4
    Then seat 1 tries to surrender and is refused
    When seat 1 stands
    Then seat 1 loses 10

  @surrender @split-hands
  Scenario: A late surrender is refused after a split
    Given the setting surrender is late or early
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows K over a hidden 9
    When seat 1 splits and draws 7 and 6
    Then seat 1 tries to surrender and is refused
    When seat 1 stands
    Then seat 1 tries to surrender and is refused
    When seat 1 stands
    Then seat 1 loses 20

  @surrender @dealer-turn
  Scenario: The dealer does not draw to a surrendered hand
    Given the setting surrender is late or early
    And the setting dealer_draws is if-hands-remain
    And seat 1 stakes 10 and is dealt T 6
    And the dealer shows K over a hidden 5
    When seat 1 surrenders
    Then the dealer draws nothing
    And seat 1 loses 5

  @surrender @peek @dealer-blackjack
  Scenario: A surrendered hand loses it all to an unpeeked blackjack
    Given the setting surrender is late
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt T 6
    And the dealer shows K over a hidden A
    When seat 1 surrenders
    Then seat 1 loses 10

  @seat-order @stand @several-seats
  Scenario Outline: Seat <first> acts before seat <second> in <order> order
    Given the setting seat_order is <order>
    And seat <first> stakes 10 and is dealt T 9
    And seat <second> stakes 20 and is dealt 8 8
    And the dealer shows 8 over a hidden T
    Then it is the turn of seat <first>
    And seat <second> tries to <action> out of turn and is refused
    When seat <first> stands
    Then it is the turn of seat <second>
    And seat <first> tries to hit and is refused
    When seat <second> stands
    Then seat <first> wins 10
    And seat <second> loses 20

    Examples:
      | order      | first | second | action |
      | ascending  | 1     | 2      | hit    |
      | ascending  | 2     | 3      | stand  |
      | ascending  | 1     | 3      | double |
      | ascending  | 1     | 2      | split  |
      | descending | 3     | 1      | hit    |
      | descending | 2     | 1      | stand  |
      | descending | 3     | 2      | split  |
      | ascending  | 3     | 4      | hit    |
      | ascending  | 4     | 5      | stand  |
      | ascending  | 5     | 6      | double |
      | ascending  | 6     | 7      | split  |
      | ascending  | 1     | 7      | hit    |
      | descending | 7     | 2      | double |
      | descending | 6     | 5      | hit    |

  @seat-order @split-hands @several-seats
  Scenario Outline: Seat <first> plays both split hands before seat <second> acts
    Given the setting seat_order is <order>
    And seat <first> stakes 10 and is dealt 9 9
    And seat <second> stakes 20 and is dealt T 7
    And the dealer shows 8 over a hidden T
    When seat <first> splits and draws T and 8
    And hand 1 of seat <first> stands
    Then it is the turn of hand 2 of seat <first>
    And seat <second> tries to stand out of turn and is refused
    When hand 2 of seat <first> stands
    Then it is the turn of seat <second>
    When seat <second> stands
    Then seat <first> breaks even
    And seat <second> loses 20

    Examples:
      | order      | first | second |
      | ascending  | 2     | 3      |
      | descending | 3     | 2      |

  @seat-order @split-hands @several-seats
  Scenario Outline: Seat <second> cannot split while a half of seat <first> waits for its card
    Given the setting seat_order is <order>
    And the setting split_deal is one-at-a-time
    And seat <first> stakes 10 and is dealt 9 9
    And seat <second> stakes 20 and is dealt 8 8
    And the dealer shows 8 over a hidden T
    When seat <first> splits and draws T and K
    Then seat <second> tries to split out of turn and is refused
    When seat <first> stands
    And seat <first> stands
    And seat <second> stands
    Then seat <first> wins 20
    And seat <second> loses 20

    Examples:
      | order      | first | second |
      | ascending  | 1     | 2      |
      | descending | 2     | 1      |

  @dealer-turn
  Scenario Outline: A bust hand leaves the dealer to draw when dealer_draws is <when>
    Given the setting dealer_draws is <when>
    And seat 1 stakes 10 and is dealt T 6
    And the dealer shows 6 over a hidden T
    When seat 1 hits and draws K
    Then the dealer draws <draws>
    And seat 1 loses 10

    Examples:
      | when                  | draws              |
      | after-busts or always | 2 and stands on 18 |
      | after-busts or always | Q and busts        |
      | if-hands-remain       | nothing            |

  @dealer-turn @bust
  Scenario: The dealer does not draw to a lone hand of 22
    Given the setting dealer_draws is if-hands-remain
    And seat 1 stakes 10 and is dealt T 6
    And the dealer shows 6 over a hidden T
    When seat 1 hits and draws 6
    Then the dealer draws nothing
    And seat 1 loses 10

  @dealer-turn @blackjack-pays
  Scenario Outline: A lone blackjack leaves the dealer to draw <draws>
    Given the setting dealer_draws is <when>
    And seat 1 stakes 10 and is dealt A K
    And the dealer shows 6 over a hidden T
    Then the dealer draws <draws>
    And seat 1 wins 15

    Examples:
      | when                           | draws              |
      | always                         | 5 and stands on 21 |
      | always                         | 9 and busts        |
      | if-hands-remain or after-busts | nothing            |

  @dealer-turn @several-seats
  Scenario Outline: A blackjack and a bust leave the dealer to draw <draws>
    Given the setting dealer_draws is <when>
    And seat 1 stakes 10 and is dealt A K
    And seat 2 stakes 20 and is dealt T 5
    And the dealer shows 4 over a hidden T
    When seat 2 hits and draws 9
    Then the dealer draws <draws>
    And seat 1 wins 15
    And seat 2 loses 20

    Examples:
      | when                  | draws                |
      | after-busts or always | 2 5 and stands on 21 |
      | if-hands-remain       | nothing              |

  @dealer-turn @dealer-draw @several-seats
  Scenario Outline: The dealer draws for seat <waiting> although seat <bust> has bust
    Given seat <bust> stakes 10 and is dealt T 6
    And seat <waiting> stakes 20 and is dealt T 9
    And the dealer shows 5 over a hidden T
    When seat <bust> hits and draws 8
    And seat <waiting> stands
    Then the dealer draws 3 and stands on 18
    And seat <bust> loses 10
    And seat <waiting> wins 20

    Examples:
      | bust | waiting |
      | 1    | 2       |
      | 3    | 1       |
      | 7    | 4       |
      | 5    | 6       |

  @peek @dealer-blackjack
  Scenario Outline: A peek under <up> finds blackjack and ends the round
    Given the setting peek is ace-and-ten
    And seat 1 stakes 10 and is dealt 6 5
    And the dealer shows <up> over a hidden A
    Then seat 1 is asked nothing more
    And seat 1 is not offered insurance
    And seat 1 tries to double and is refused
    And the dealer has blackjack
    And seat 1 loses 10

    Examples:
      | up |
      | T  |
      | J  |
      | Q  |
      | K  |

  @peek @dealer-blackjack
  Scenario Outline: A peek under an ace finds <hole> and ends the round
    Given the setting peek is ace or ace-and-ten
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows A over a hidden <hole>
    When seat 1 declines insurance
    Then seat 1 is asked nothing more
    And seat 1 tries to hit and is refused
    And the dealer has blackjack
    And seat 1 loses 10

    Examples:
      | hole |
      | T    |
      | J    |
      | Q    |
      | K    |

  @peek
  Scenario Outline: With no peek, a hand is played out under an ace
    Given the setting peek is never
    And the setting dealer_blackjack_takes is <takes>
    And seat 1 stakes 10 and is dealt 6 5
    And the dealer shows A over a hidden K
    When seat 1 <insurance>
    And seat 1 doubles and draws 9
    Then seat 1 loses <loss>

    Examples:
      | takes    | insurance          | loss |
      | all      | declines insurance | 20   |
      | original | declines insurance | 10   |
      | all      | takes insurance    | 10   |

  @peek @double @dealer-blackjack
  Scenario Outline: An unpeeked blackjack takes <takes> stakes from a double that draws <card>
    Given the setting peek is ace or never
    And the setting dealer_blackjack_takes is <takes>
    And seat 1 stakes 10 and is dealt 7 5
    And the dealer shows Q over a hidden A
    When seat 1 doubles and draws <card>
    Then seat 1 loses <loss>

    Examples:
      | takes    | card | loss |
      | all      | 8    | 20   |
      | original | 8    | 10   |
      | original | T    | 20   |

  @peek @split-hands @dealer-blackjack
  Scenario Outline: An unpeeked blackjack takes <takes> stakes from a split
    Given the setting peek is ace or never
    And the setting dealer_blackjack_takes is <takes>
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows J over a hidden A
    When seat 1 splits and draws T and 9
    And seat 1 stands
    And seat 1 stands
    Then seat 1 loses <loss>

    Examples:
      | takes    | loss |
      | all      | 20   |
      | original | 10   |

  @peek @split-hands @bust @dealer-blackjack
  Scenario Outline: An unpeeked blackjack takes <takes> stakes beside a half that bust
    Given the setting peek is ace or never
    And the setting dealer_blackjack_takes is <takes>
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows T over a hidden A
    When seat 1 splits and draws 6 and 9
    And seat 1 hits and draws K
    And hand 2 of seat 1 stands
    Then seat 1 loses 20

    Examples:
      | takes    |
      | all      |
      | original |

  @peek @split-hands @double @dealer-blackjack
  Scenario Outline: An unpeeked blackjack takes <takes> stakes from two doubled halves
    Given the setting peek is ace or never
    And the setting dealer_blackjack_takes is <takes>
    And the setting double_after_split is true
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows K over a hidden A
    When seat 1 splits and draws 2 and 3
    And seat 1 doubles and draws 9
    And seat 1 doubles and draws 7
    Then seat 1 loses <loss>

    Examples:
      | takes    | loss |
      | all      | 40   |
      | original | 10   |

  @peek @dealer-blackjack
  Scenario Outline: A drawn 21 <result> against an unpeeked blackjack
    Given the setting peek is ace or never
    And the setting dealer_blackjack_beats_21 is <beats>
    And seat 1 stakes 10 and is dealt 6 5
    And the dealer shows K over a hidden A
    When seat 1 hits and draws T
    And seat 1 stands if asked
    Then seat 1 <result>

    Examples:
      | beats | result   |
      | true  | loses 10 |
      | false | pushes   |
