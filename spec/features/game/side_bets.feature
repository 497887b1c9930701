# A table's own side bets get generated scenarios, whose amounts are the engine's. These prove the engine.
@play @side-bets @engine
Feature: Side bets on the engine

  Scenario Outline: <bet> on <cards> <result>
    Given the game includes the side bet "<bet>"
    And seat 1 stakes 10 and is dealt <cards>
    And seat 1 bets 2 on the side bet "<bet>"
    And the dealer shows 9H over a hidden QH
    When seat 1 stands if asked
    Then seat 1 <result> on the side bet "<bet>"

    Examples:
      | bet           | cards | result   |
      | Perfect Pairs | 8S 8S | wins 50  |
      | Perfect Pairs | 8S 8C | wins 24  |
      | Perfect Pairs | AH AD | wins 24  |
      | Perfect Pairs | KS KH | wins 12  |
      | Perfect Pairs | 2D 2C | wins 12  |
      | Perfect Pairs | TS KS | loses 2  |
      | Perfect Pairs | 9H 8H | loses 2  |
      | Any Pair      | 5D 5D | wins 50  |
      | Any Pair      | 5D 5H | wins 16  |
      | Royal Match   | KC QC | wins 50  |
      | Royal Match   | QD KD | wins 50  |
      | Royal Match   | KC JC | wins 5   |
      | Royal Match   | KC QS | loses 2  |
      | Lucky Ladies  | QH QH | wins 250 |
      | Lucky Ladies  | QD QD | wins 38  |
      | Lucky Ladies  | QH KH | wins 18  |
      | Lucky Ladies  | AS 9S | wins 18  |
      | Lucky Ladies  | QH QD | wins 8   |
      | Lucky Ladies  | QH 9H | loses 2  |
      | Lucky Ladies  | QH AH | loses 2  |

  Scenario Outline: <bet> on <cards> with <up> up <result>
    Given the game includes the side bet "<bet>"
    And seat 1 stakes 10 and is dealt <cards>
    And seat 1 bets 2 on the side bet "<bet>"
    And the dealer shows <up> over a hidden TC
    And the dealer would draw <draw>
    When seat 1 stands if asked
    Then seat 1 <result> on the side bet "<bet>"

    Examples:
      | bet   | cards | up | draw | result   |
      | 21+3  | 5H 5H | 5H | K    | wins 200 |
      | 21+3  | 4S 6S | 5S | K    | wins 80  |
      | 21+3  | 5H 5D | 5H | K    | wins 60  |
      | 21+3  | 7C 5D | 6C | K    | wins 20  |
      | 21+3  | AS 3D | 2C | K    | wins 20  |
      | 21+3  | 2D 9D | 4D | K    | wins 10  |
      | 21+3  | KS AD | 2C | K    | loses 2  |
      | 21+3  | KS AS | 2S | K    | wins 10  |
      | 21+3  | 4S 4D | 6C | K    | loses 2  |
      | 21+3  | 3S 4D | 6C | K    | loses 2  |
      | 21+3  | 8C 9C | 2D | K    | loses 2  |
      | Hot 3 | 9S 7S | 5S | K    | wins 40  |
      | Hot 3 | AS 5D | 5C | K    | wins 8   |
      | Hot 3 | KS 4D | 6C | K    | wins 4   |
      | Hot 3 | AS AD | 6C | K    | loses 2  |
      | Hot 3 | KS 6D | 6C | K    | loses 2  |

  Scenario Outline: <bet> on <cards> with a high <up> up <result>
    Given the game includes the side bet "<bet>"
    And seat 1 stakes 10 and is dealt <cards>
    And seat 1 bets 2 on the side bet "<bet>"
    And the dealer shows <up> over a hidden TC
    When seat 1 stands if asked
    Then seat 1 <result> on the side bet "<bet>"

    Examples:
      | bet   | cards | up | result   |
      | 21+3  | AS KD | QC | wins 20  |
      | 21+3  | 9H JH | TH | wins 80  |
      | 21+3  | KS JD | QC | wins 20  |
      | 21+3  | 8S 9D | KC | loses 2  |
      | 21+3  | TS KD | JC | loses 2  |
      | 21+3  | AS KD | JC | loses 2  |
      | Hot 3 | 7S 7D | 7C | wins 200 |
      | Hot 3 | 7S 7S | 7S | wins 200 |
      | Hot 3 | AS KD | QC | wins 8   |
      | Hot 3 | AS AD | 7C | wins 2   |

  Scenario Outline: Bust It on <up> <hole> and <draws> <result>
    Given the game includes the side bet "Bust It"
    And seat 1 stakes 10 and is dealt <cards>
    And seat 1 bets 2 on the side bet "Bust It"
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands if asked
    Then the dealer draws <draws>
    And seat 1 <result> on the side bet "Bust It"

    Examples:
      | cards | up | hole | draws                   | result   |
      | T 9   | T  | 7    | nothing                 | loses 2  |
      | T 9   | T  | 6    | 5 and stands            | loses 2  |
      | T 9   | T  | 6    | 6 and busts             | wins 2   |
      | A 9   | T  | 2    | 4 K and busts           | wins 4   |
      | T 9   | T  | 2    | 2 2 9 and busts         | wins 18  |
      | T 9   | 8  | 2    | 2 2 2 9 and busts       | wins 100 |
      | T 9   | 4  | 3    | 2 2 2 2 9 and busts     | wins 200 |
      | T 9   | 3  | 3    | 2 2 2 2 A 9 and busts   | wins 500 |
      | T 9   | 3  | 3    | 2 2 2 2 A A 9 and busts | wins 500 |
      | T 9   | 3  | 3    | 2 2 2 2 A 6 and stands  | loses 2  |
      | A K   | T  | 6    | 9 and busts             | pushes   |
      | J A   | 9  | 6    | 2 and stands            | pushes   |

  Scenario Outline: A line that asks for <conditions> <result> on <cards>
    Given the side bet "Own" on seat pays 3:1 if <conditions>
    And seat 1 stakes 10 and is dealt <cards>
    And seat 1 bets 2 on the side bet "Own"
    And the dealer shows 9 over a hidden T
    When seat 1 stands if asked
    Then seat 1 <result> on the side bet "Own"

    Examples:
      | conditions                         | cards | result  |
      | same_rank = false                  | TS KS | wins 6  |
      | same_rank = false                  | KS KD | loses 2 |
      | same_suit = false                  | 4S 9C | wins 6  |
      | same_suit = false                  | 4S 9S | loses 2 |
      | same_colour = false                | 4S 9D | wins 6  |
      | same_colour = false                | 4H 9D | loses 2 |
      | straight = true                    | 2S AD | wins 6  |
      | straight = true                    | AS KD | wins 6  |
      | straight = true                    | AS QD | loses 2 |
      | straight = false                   | AS AD | wins 6  |
      | straight = false                   | TS JD | loses 2 |
      | suit = "C"                         | 4C 9C | wins 6  |
      | suit = "C"                         | 4C 9S | loses 2 |
      | bust = false                       | KS QD | wins 6  |
      | count = 2                          | KS QD | wins 6  |
      | count_from = 3                     | KS QD | loses 2 |
      | seat_blackjack = false             | 6S 5D | wins 6  |
      | seat_blackjack = false             | TS AD | loses 2 |
      | dealer_blackjack = false           | TS AD | wins 6  |
      | total = 20                         | T K   | wins 6  |
      | same_rank = true                   | T 9   | loses 2 |
      | same_suit = true, same_rank = true | 8 9H  | loses 2 |

  Scenario Outline: The first line that holds is paid on <cards>, though a later one pays more
    Given the side bet "Own" on seat pays 1:1 if same_suit = true
    And the side bet "Own" on seat pays 50:1 if same_rank = true
    And the side bet "Own" on seat pays push
    And seat 1 stakes 10 and is dealt <cards>
    And seat 1 bets 2.25 on the side bet "own"
    And seat 2 stakes 10 and is dealt <cards>
    And seat 2 bets 2 on the side bet "OWN"
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    And seat 2 stands
    Then seat 2 <result> on the side bet "Own"

    Examples:
      | cards | result   |
      | 8S 8S | wins 2   |
      | 8S 8D | wins 100 |
      | 8S 7D | pushes   |

  Scenario Outline: Queens of hearts against <up> over a hidden <hole> win <won>
    Given the game includes the side bet "Lucky Ladies"
    And seat 1 stakes 10 and is dealt QH QH
    And seat 1 bets 1 on the side bet "Lucky Ladies"
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands if asked
    Then the dealer draws <draws>
    And seat 1 wins <won> on the side bet "Lucky Ladies"

    Examples:
      | up | hole | draws              | won  |
      | K  | A    | nothing            | 1000 |
      | K  | 5    | 6 and stands on 21 | 125  |

  Scenario Outline: A side bet is on the opening cards of a seat that <decision>
    Given the game includes the side bet "Perfect Pairs"
    And the game includes the side bet "21+3"
    And seat 1 stakes 10 and is dealt 7S 7C
    And seat 1 bets 2 on the side bet "Perfect Pairs"
    And seat 1 bets 3 on the side bet "21plus3"
    And the dealer shows 7H over a hidden TC
    When seat 1 <decision>
    And hand 1 of seat 1 stands if asked
    And <last> stands if asked
    Then seat 1 wins 24 on the side bet "Perfect Pairs"
    And seat 1 wins 90 on the side bet "21+3"
    And seat 1 <main>

    Examples:
      | decision                 | last             | main     |
      | splits and draws 9 and 8 | hand 2 of seat 1 | loses 20 |
      | doubles and draws 6      | seat 1           | wins 20  |
      | hits and draws K         | seat 1           | loses 10 |

  Scenario: Neither a split ace with a king nor a third card makes the seat's blackjack
    Given the side bet "Own" on seat+up pays 3:1 if seat_blackjack = true
    And seat 1 stakes 10 and is dealt AS AD
    And seat 1 bets 2 on the side bet "Own"
    And seat 2 stakes 10 and is dealt 6S 5D
    And seat 2 bets 2 on the side bet "Own"
    And the dealer shows TH over a hidden 9C
    When seat 1 splits and draws K and Q
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 stands if asked
    And seat 2 hits and draws K
    And seat 2 stands if asked
    Then seat 1 loses 2 on the side bet "Own"
    And seat 2 loses 2 on the side bet "Own"

  Scenario Outline: After a bust, a side bet on <cards> leaves the dealer to draw <draws>
    Given the setting dealer_draws is if-hands-remain
    And the side bet "Own" on <cards> pays 3:1 if bust = true
    And seat 1 stakes 10 and is dealt T 6
    And seat 2 stakes 10 and is dealt T 5
    And seat 2 bets 2 on the side bet "Own"
    And the dealer shows 6 over a hidden T
    When seat 1 hits and draws K
    And seat 2 hits and draws Q
    Then the dealer draws <draws>
    And seat 2 <result> on the side bet "Own"

    Examples:
      | cards  | draws       | result  |
      | dealer | 9 and busts | wins 6  |
      | seat   | nothing     | loses 2 |

  Scenario Outline: A stake of <stake> at <odds> is rounded <rounding> to <unit>
    Given the setting payout_unit is <unit>
    And the setting rounding is <rounding>
    And the side bet "Own" on seat pays <odds>
    And seat 1 stakes 10 and is dealt T 9
    And seat 1 bets <stake> on the side bet "Own"
    And the dealer shows 9 over a hidden T
    When seat 1 stands
    Then seat 1 <result> on the side bet "Own"

    Examples:
      | unit | rounding            | stake | odds | result    |
      | 0.01 | down                | 1.01  | 5:2  | wins 2.52 |
      | 0.01 | half-up or up       | 1.01  | 5:2  | wins 2.53 |
      | 1    | down                | 3     | 5:2  | wins 7    |
      | 1    | half-up             | 1     | 7:3  | wins 2    |
      | 1    | up                  | 1     | 7:3  | wins 3    |
      | 1    | down, half-up or up | 1.25  | push | pushes    |

  Rule: Each currency is rounded to its own unit

    Background:
      Given the setting payout_unit is 0.01
      And the setting rounding is down

    Scenario Outline: A blackjack and a side bet on <stake> win <won> and <side>
      Given the side bet "Own" on seat pays 5:2
      And seat 1 stakes <stake> and is dealt A K
      And seat 1 bets 101 on the side bet "Own"
      And the dealer shows 9 over a hidden T
      Then seat 1 wins <won>
      And seat 1 wins <side> on the side bet "Own"

      Examples:
        | stake      | won     | side   |
        | 1001 JPY   | 1501    | 252    |
        | 1001 EUR   | 1501.50 | 252.50 |
        | 10.005 KWD | 15      | 252.50 |

    Scenario: Insurance in yen costs and pays whole yen
      Given seat 1 stakes 1001 JPY and is dealt T 9
      And the dealer shows A over a hidden K
      When seat 1 takes insurance
      And seat 1 stands if asked
      Then seat 1 has 500 at stake on insurance
      And seat 1 wins 1000 on insurance

    Scenario Outline: A surrender of <stake> loses <lost>
      Given the setting surrender is late or early
      And seat 1 stakes <stake> and is dealt T 6
      And the dealer shows 9 over a hidden T
      When seat 1 surrenders
      Then seat 1 loses <lost>

      Examples:
        | stake     | lost |
        | 1001 JPY  | 501  |
        | 10.01 EUR | 5.01 |
        | 10.5 JPY  | 5.25 |

    Scenario: A backer is paid in the backer's own currency
      Given the setting bet_behind is follows or chooses
      And seat 1 stakes 1001 EUR and is dealt A K
      And Bob bets 1001 JPY behind seat 1 and insures
      And the dealer shows A over a hidden 9
      When seat 1 declines insurance
      Then seat 1 wins 1501.50
      And Bob wins 1501 behind seat 1
      And Bob loses 500 behind seat 1 on insurance
