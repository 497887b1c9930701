@play @bets-behind
Feature: Bets behind

  Background:
    Given the setting bet_behind is follows or chooses

  Scenario Outline: A backer of <cards> against <up> <hole> <result>
    Given seat 1 stakes 10 and is dealt <cards>
    And Bob bets 24 behind seat 1
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands if asked
    Then Bob <result> behind seat 1
    And seat 1 <own>

    Examples:
      | cards | up | hole | result   | own      |
      | T K   | 9  | T    | wins 24  | wins 10  |
      | T 8   | 9  | T    | loses 24 | loses 10 |
      | T 9   | 9  | T    | pushes   | pushes   |
      | A K   | 9  | T    | wins 36  | wins 15  |
      | T K   | Q  | A    | loses 24 | loses 10 |
      | A K   | Q  | A    | pushes   | pushes   |

  Scenario Outline: A backer of a hand that hits <card> against a dealer who busts <result>
    Given seat 1 stakes 50 and is dealt T 3
    And Bob bets 6 behind seat 1
    And seat 2 stakes 10 and is dealt T 2
    And the dealer shows 6 over a hidden T
    When seat 1 hits and draws <card>
    And seat 1 stands if asked
    And seat 2 stands
    Then the dealer draws 9 and busts
    And Bob <result> behind seat 1

    Examples:
      | card | result  |
      | 2    | wins 6  |
      | 8    | wins 6  |
      | 9    | loses 6 |

  Scenario Outline: A backer follows a double that draws <card>
    Given seat 1 stakes 10 and is dealt 6 5
    And Bob bets 24 behind seat 1
    And the dealer shows 9 over a hidden T
    When seat 1 doubles and draws <card>
    Then Bob <result> behind seat 1

    Examples:
      | card | result   |
      | 9    | wins 48  |
      | 8    | pushes   |
      | 7    | loses 48 |

  Scenario Outline: A backer follows a split of <card> that draws <one> and <two>
    Given seat 1 stakes 10 and is dealt <card> <card>
    And Bob bets 24 behind seat 1
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws <one> and <two>
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 stands if asked
    Then Bob <result> behind seat 1

    Examples:
      | card | one | two | result      |
      | 9    | T   | K   | wins 48     |
      | 9    | T   | 8   | breaks even |
      | 8    | T   | 9   | loses 24    |
      | 8    | 7   | 9   | loses 48    |
      | A    | 9   | 7   | wins 24     |

  Scenario Outline: A backer of split aces that draw a king wins <won>
    Given the setting split_21_is_blackjack is <blackjack>
    And seat 1 stakes 10 and is dealt A A
    And Bob bets 24 behind seat 1
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws K and 7
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 stands if asked
    Then Bob wins <won> behind seat 1

    Examples:
      | blackjack | won |
      | false     | 24  |
      | true      | 36  |

  Scenario: A backer follows a split and a double after it
    Given the setting double_after_split is true
    And seat 1 stakes 10 and is dealt 8 8
    And Bob bets 24 behind seat 1
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws T and 3
    And seat 1 stands
    And seat 1 doubles and draws 9
    Then Bob wins 72 behind seat 1

  Scenario: A backer follows a second split
    Given the setting max_hands is 3 or more
    And seat 1 stakes 10 and is dealt 9 9
    And Bob bets 24 behind seat 1
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 9 and T
    And seat 1 splits and draws K and Q
    And seat 1 stands
    And seat 1 stands
    And seat 1 stands
    Then Bob wins 24 behind seat 1 on each hand
    And Bob wins 72 behind seat 1

  Scenario Outline: Three backers choose apart on a double that draws <card>
    Given the setting bet_behind is chooses
    And seat 1 stakes 10 and is dealt 6 5
    And Bob bets 24 behind seat 1, following doubles
    And Cat bets 14 behind seat 1, following splits
    And Dan bets 6 behind seat 1, following nothing
    And the dealer shows 9 over a hidden T
    When seat 1 doubles and draws <card>
    Then Bob <Bob> behind seat 1
    And Cat <Cat> behind seat 1
    And Dan <Dan> behind seat 1

    Examples:
      | card | Bob      | Cat      | Dan     |
      | 9    | wins 48  | wins 14  | wins 6  |
      | 8    | pushes   | pushes   | pushes  |
      | 7    | loses 48 | loses 14 | loses 6 |

  Scenario Outline: Three backers choose apart on a split that draws <one> and <two>
    Given the setting bet_behind is chooses
    And seat 1 stakes 10 and is dealt 9 9
    And Bob bets 24 behind seat 1, following doubles
    And Cat bets 14 behind seat 1, following splits
    And Dan bets 6 behind seat 1, following nothing
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws <one> and <two>
    And seat 1 stands
    And seat 1 stands
    Then Bob <Bob> behind seat 1
    And Cat <Cat> behind seat 1
    And Dan <Dan> behind seat 1

    Examples:
      | one | two | Bob      | Cat         | Dan     |
      | T   | K   | wins 24  | wins 28     | wins 6  |
      | T   | 8   | wins 24  | breaks even | wins 6  |
      | 8   | T   | loses 24 | breaks even | loses 6 |
      | 7   | 8   | loses 24 | loses 28    | loses 6 |

  Scenario Outline: Three backers choose apart when the <which> half of a split doubles
    Given the setting bet_behind is chooses
    And the setting double_after_split is true
    And seat 1 stakes 10 and is dealt 8 8
    And Bob bets 24 behind seat 1, following doubles
    And Cat bets 14 behind seat 1, following splits
    And Dan bets 6 behind seat 1, following nothing
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws <cards>
    And hand 1 of seat 1 <first>
    And hand 2 of seat 1 <second>
    Then Bob wins <Bob> behind seat 1
    And Cat wins 28 behind seat 1
    And Dan wins 6 behind seat 1

    Examples:
      | which  | cards   | first               | second              | Bob |
      | first  | 3 and T | doubles and draws 9 | stands              | 48  |
      | second | T and 3 | stands              | doubles and draws 9 | 24  |

  Scenario: A backer who follows no split rides the first of three hands
    Given the setting bet_behind is chooses
    And the setting max_hands is 3 or more
    And seat 1 stakes 10 and is dealt 9 9
    And Bob bets 24 behind seat 1, following nothing
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 9 and T
    And seat 1 splits and draws 7 and Q
    And seat 1 stands
    And seat 1 stands
    And seat 1 stands
    Then Bob loses 24 behind seat 1

  @engine
  Scenario: Where every backer follows, a backer's own choice counts for nothing
    Given the setting bet_behind is follows
    And seat 1 stakes 10 and is dealt 6 5
    And Bob bets 24 behind seat 1, following nothing
    And the dealer shows 9 over a hidden T
    When seat 1 doubles and draws 9
    Then Bob wins 48 behind seat 1

  Scenario Outline: A blackjack found after a <play> takes <takes> of a backer's stakes
    Given the setting dealer_blackjack_takes is <takes>
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt 5 5
    And Bob bets 24 behind seat 1
    And the dealer shows K over a hidden A
    When seat 1 <decision>
    And hand 1 of seat 1 stands if asked
    And <last> stands if asked
    Then Bob loses <lost> behind seat 1

    Examples:
      | play   | takes    | decision                 | last             | lost |
      | double | all      | doubles and draws 9      | seat 1           | 48   |
      | double | original | doubles and draws 9      | seat 1           | 24   |
      | split  | all      | splits and draws 9 and T | hand 2 of seat 1 | 48   |
      | split  | original | splits and draws 9 and T | hand 2 of seat 1 | 24   |

  Scenario: A backer who did not follow a double loses one stake to a blackjack found after it
    Given the setting bet_behind is chooses
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt 6 5
    And Bob bets 24 behind seat 1, following nothing
    And the dealer shows K over a hidden A
    When seat 1 doubles and draws 9
    Then Bob loses 24 behind seat 1

  Scenario Outline: One backer of two insures against a hidden <hole>, and the seat <choice>
    Given the setting insurance is true
    And seat 1 stakes 10 and is dealt T 9
    And Bob bets 24 behind seat 1 and insures
    And Cat bets 14 behind seat 1
    And the dealer shows A over a hidden <hole>
    When seat 1 <choice>
    And seat 1 stands if asked
    Then Bob <insurance> behind seat 1 on insurance
    And Bob <hand> 24 behind seat 1
    And Cat has no insurance behind seat 1
    And Cat <hand> 14 behind seat 1

    Examples:
      | hole | choice             | insurance | hand  |
      | K    | declines insurance | wins 24   | loses |
      | K    | takes insurance    | wins 24   | loses |
      | 7    | declines insurance | loses 12  | wins  |
      | 7    | takes insurance    | loses 12  | wins  |

  Scenario: A backer's insurance stays at half the opening stake after a double
    Given the setting insurance is true
    And seat 1 stakes 10 and is dealt 6 5
    And Bob bets 24 behind seat 1 and insures
    And the dealer shows A over a hidden 8
    When seat 1 declines insurance
    And seat 1 doubles and draws 9
    Then Bob loses 12 behind seat 1 on insurance
    And Bob wins 48 behind seat 1

  Scenario Outline: A backer has no insurance to take under <up> when insurance is <offered>
    Given the setting insurance is <offered>
    And seat 1 stakes 10 and is dealt T 9
    And Bob bets 24 behind seat 1 and insures
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands if asked
    Then Bob has no insurance behind seat 1
    And Bob loses 24 behind seat 1

    Examples:
      | offered       | up | hole |
      | true or false | K  | A    |
      | false         | A  | K    |

  Scenario Outline: A backer gets half back when the seat surrenders to a hidden <hole>
    Given the setting surrender is <surrender>
    And the setting peek is <peek>
    And seat 1 stakes 10 and is dealt T 6
    And Bob bets 24 behind seat 1
    And the dealer shows K over a hidden <hole>
    When seat 1 surrenders
    Then Bob loses 12 behind seat 1

    Examples:
      | surrender     | peek                      | hole |
      | late or early | ace, ace-and-ten or never | 9    |
      | early         | ace, ace-and-ten or never | A    |

  Scenario: A backer loses all when a late surrender meets a blackjack
    Given the setting surrender is late
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt T 6
    And Bob bets 24 behind seat 1
    And the dealer shows K over a hidden A
    When seat 1 surrenders
    Then Bob loses 24 behind seat 1

  Scenario Outline: A backer <result> when the seat <choice> against a hidden <hole>
    Given the setting even_money is true
    And seat 1 stakes 10 and is dealt A K
    And Bob bets 24 behind seat 1
    And the dealer shows A over a hidden <hole>
    When seat 1 <choice>
    Then Bob <result> behind seat 1

    Examples:
      | choice              | hole | result  |
      | takes even money    | K    | wins 24 |
      | takes even money    | 9    | wins 24 |
      | declines even money | 9    | wins 36 |

  Scenario Outline: A backer wins with a hand of <cap> cards against <up> <hole>
    Given the setting max_cards is <cap>
    And the setting at_max_cards is <at>
    And the setting peek is <peek>
    And seat 1 stakes 10 and is dealt 2 2
    And Bob bets 24 behind seat 1
    And the dealer shows <up> over a hidden <hole>
    When seat 1 keeps hitting and draws <hits>
    Then Bob wins 24 behind seat 1

    Examples:
      | cap | at                | peek                      | up | hole | hits        |
      | 5   | win or win-always | ace, ace-and-ten or never | 9  | T    | 3 3 4       |
      | 6   | win or win-always | ace, ace-and-ten or never | 9  | T    | 2 3 3 4     |
      | 7   | win or win-always | ace, ace-and-ten or never | 9  | T    | 2 2 3 3 3   |
      | 8   | win or win-always | ace, ace-and-ten or never | 9  | T    | 2 2 3 3 3 A |
      | 6   | win-always        | ace or never              | K  | A    | 2 3 3 4     |

  Scenario Outline: A backer's blackjack and insurance on <stake> are rounded <rounding> to <unit>
    Given the setting payout_unit is <unit>
    And the setting rounding is <rounding>
    And the setting insurance is true
    And seat 1 stakes 10 and is dealt A K
    And Bob bets <stake> behind seat 1 and insures
    And the dealer shows A over a hidden 9
    When seat 1 declines insurance
    Then Bob wins <won> behind seat 1
    And Bob loses <cost> behind seat 1 on insurance

    Examples:
      | unit | rounding            | stake | won   | cost |
      | 0.01 | down                | 5.01  | 7.51  | 2.50 |
      | 0.01 | half-up or up       | 5.01  | 7.52  | 2.51 |
      | 0.1  | down                | 7.90  | 11.80 | 3.90 |
      | 0.1  | half-up or up       | 7.90  | 11.90 | 4    |
      | 0.25 | down                | 7.95  | 11.75 | 3.75 |
      | 0.25 | half-up or up       | 7.95  | 12    | 4    |
      | 0.5  | down, half-up or up | 7     | 10.50 | 3.50 |
      | 0.5  | down                | 7.90  | 11.50 | 3.50 |
      | 0.5  | half-up or up       | 7.90  | 12    | 4    |
      | 1    | down                | 7     | 10    | 3    |
      | 1    | half-up or up       | 7     | 11    | 4    |

  Scenario Outline: A backer's blackjack on <stake> is rounded <rounding> to <unit>, with no ace up
    Given the setting payout_unit is <unit>
    And the setting rounding is <rounding>
    And seat 1 stakes 10 and is dealt A K
    And Bob bets <stake> behind seat 1
    And the dealer shows 9 over a hidden 9
    Then Bob wins <won> behind seat 1

    Examples:
      | unit | rounding      | stake | won   |
      | 0.01 | down          | 7.35  | 11.02 |
      | 0.01 | half-up or up | 7.35  | 11.03 |
      | 0.1  | down          | 7.45  | 11.10 |
      | 0.1  | half-up or up | 7.45  | 11.20 |
      | 0.25 | down          | 7.45  | 11    |
      | 0.25 | half-up or up | 7.45  | 11.25 |
      | 0.5  | down          | 7.50  | 11    |
      | 0.5  | half-up or up | 7.50  | 11.50 |
      | 1    | down          | 9     | 13    |
      | 1    | half-up or up | 9     | 14    |

  Scenario: Each of a seat's backers wins on a stake of their own
    Given seat 1 stakes 10 and is dealt T K
    And Bob bets 24 behind seat 1
    And Cat bets 6 behind seat 1
    And Dan bets 50 behind seat 1
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then Bob wins 24 behind seat 1
    And Cat wins 6 behind seat 1
    And Dan wins 50 behind seat 1

  Scenario: Each backer goes by the seat that is backed, and by this round alone
    Given seat 1 stakes 10 and is dealt T 8
    And seat 2 stakes 20 and is dealt T K
    And seat 3 stakes 30 and is dealt 6 5
    And Bob bets 24 behind seat 2
    And Bob bets 6 behind seat 3
    And Cat bets 1000 behind seat 3
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    And seat 2 stands
    And seat 3 doubles and draws 7
    Then Bob wins 24 behind seat 2
    And Bob loses 12 behind seat 3
    And Cat loses 2000 behind seat 3
    When the next round begins
    Given seat 1 stakes 10 and is dealt T K
    And seat 2 stakes 10 and is dealt T 8
    And Bob bets 1 behind seat 1
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    And seat 2 stands
    Then Bob wins 1 behind seat 1
