@betting
Feature: Chips and the balance

  @own-seat
  Rule: Building a bet

    Background:
      Given Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 2

    Scenario: Chips add up, and their sum is the stake
      When Ann bets the minimum on seat 2
      Then seat 2 has an unconfirmed bet of the minimum
      When Ann bets the minimum on seat 2
      Then seat 2 has a bet of 2 minimums
      When Ann bets 5 minimums on seat 2
      Then seat 2 has a bet of 7 minimums
      And the balance of Ann is 20 minimums
      When Ann confirms
      And a round is played and seat 2 loses
      Then the balance of Ann is 13 minimums

    Scenario: No chip goes on a free seat, or on one that does not exist
      Given the table has a timer
      Then Ann tries to bet on seat 3 and is refused
      And Ann tries to bet on seat 0 and is refused
      And Ann tries to bet on seat 8 and is refused
      And Bob tries to bet on seat 3 and is refused
      And seat 3 is free
      And seat 2 has no bet

    Scenario: No chip goes on a neighbour's seat
      Given the table has a timer
      When Bob sits at seat 3
      And Bob bets 2 minimums on seat 3
      Then Ann tries to bet on seat 3 and is refused
      And Bob tries to bet on seat 2 and is refused
      And seat 3 has a bet of 2 minimums
      And seat 2 has no bet

    Scenario: A player has chips for the whole balance and no more
      Then Ann tries to put a chip of 20 minimums plus 0.01 on seat 2 and is refused
      When Ann bets 19 minimums on seat 2
      Then Ann tries to put a chip of 2 minimums on seat 2 and is refused
      When Ann bets the minimum on seat 2
      Then Ann tries to bet on seat 2 and is refused
      When Ann confirms
      And a round is played and seat 2 loses
      Then the balance of Ann is 0

    Scenario: Each round's bet is built afresh, from the balance that the last one left
      When Ann bets 3 minimums on seat 2
      And Ann confirms
      And a round is played and seat 2 wins
      And betting opens
      Then seat 2 has no bet
      When Ann bets 2 minimums on seat 2
      And Ann confirms
      And a round is played and seat 2 loses
      And betting opens
      Then seat 2 has no bet
      And the balance of Ann is 21 minimums
      And Ann tries to put a chip of 22 minimums on seat 2 and is refused
      When Ann bets 21 minimums on seat 2
      Then seat 2 has a bet of 21 minimums

  Rule: The table's chips, and the balance as the limit

    @chips
    Scenario Outline: A chip of <chip> is added to the bet and played
      Given the setting chips is not any
      And Ann has a balance of the minimum plus 20000
      When Ann sits at seat 1
      And Ann bets the minimum on seat 1
      And Ann puts a chip of <chip> on seat 1
      Then seat 1 has a bet of the minimum plus <chip>
      When Ann confirms
      And a round is played and seat 1 loses
      Then the balance of Ann is <left>

      Examples:
        | chip  | left  |
        | 1     | 19999 |
        | 5     | 19995 |
        | 25    | 19975 |
        | 100   | 19900 |
        | 500   | 19500 |
        | 1000  | 19000 |
        | 5000  | 15000 |
        | 10000 | 10000 |

    @chips
    Scenario Outline: There is no chip of <one>, <two> or <three>
      Given the setting chips is 1 5 25 100 500 1000 5000 10000
      And Ann has a balance of the minimum plus 200000
      When Ann sits at seat 1
      Then Ann tries to put a chip of <one> on seat 1 and is refused
      And Ann tries to put a chip of <two> on seat 1 and is refused
      When Ann bets the minimum on seat 1
      Then Ann tries to put a chip of <three> on seat 1 and is refused
      And seat 1 has a bet of the minimum

      Examples:
        | one   | two   | three  |
        | 0.1   | 0.5   | 1.5    |
        | 2     | 2.5   | 4      |
        | 6     | 10    | 20     |
        | 24    | 26    | 50     |
        | 200   | 250   | 2000   |
        | 2500  | 9999  | 10001  |
        | 20000 | 25000 | 100000 |

    @chips
    Scenario: A table with a set of chips takes no other
      Given the setting chips is not any
      And Ann has a balance of 20 minimums plus 100
      When Ann sits at seat 1
      Then Ann tries to put a chip of 0.07 on seat 1 and is refused
      And Ann tries to put a chip of 37 on seat 1 and is refused
      And seat 1 has no bet

    @chips
    Scenario: One of every chip makes one bet
      Given the setting chips is not any
      And Ann has a balance of 20000
      When Ann sits at seat 1
      And Ann puts a chip of 25 on seat 1
      And Ann puts a chip of 10000 on seat 1
      And Ann puts a chip of 1 on seat 1
      And Ann puts a chip of 500 on seat 1
      And Ann puts a chip of 5000 on seat 1
      And Ann puts a chip of 5 on seat 1
      And Ann puts a chip of 1000 on seat 1
      And Ann puts a chip of 100 on seat 1
      Then seat 1 has a bet of 16631
      When Ann confirms
      And a round is played and seat 1 wins
      Then the balance of Ann is 36631

    @chips
    Scenario: The same chip is used many times
      Given the setting chips is not any
      And Ann has a balance of 50000
      When Ann sits at seat 1
      And Ann bets 34999 on seat 1
      Then seat 1 has a bet of 34999
      When Ann confirms
      And a round is played and seat 1 loses
      Then the balance of Ann is 15001

    @bet-limits
    Scenario: The smallest bet is played
      Given Ann has a balance of the minimum
      When Ann sits at seat 1
      And Ann bets the minimum on seat 1
      And Ann confirms
      And a round is played and seat 1 wins
      Then the balance of Ann is 2 minimums

    @balance
    Scenario: The whole balance is bet, and not a chip more
      Given the setting chips is not any
      And Ann has a balance of the minimum plus 30
      When Ann sits at seat 1
      And Ann bets the minimum on seat 1
      Then Ann tries to put a chip of 100 on seat 1 and is refused
      When Ann puts a chip of 25 on seat 1
      Then Ann tries to put a chip of 25 on seat 1 and is refused
      When Ann puts a chip of 5 on seat 1
      Then Ann tries to put a chip of 1 on seat 1 and is refused
      And seat 1 has a bet of the minimum plus 30
      When Ann confirms
      And a round is played and seat 1 loses
      Then the balance of Ann is 0

    @balance
    Scenario Outline: A balance of <balance> does not cover a chip of <chip>
      Given the setting chips is not any
      And Ann has a balance of <balance>
      When Ann sits at seat 1
      Then Ann tries to put a chip of <chip> on seat 1 and is refused
      And seat 1 has no bet

      Examples:
        | balance | chip  |
        | 0.99    | 1     |
        | 24.99   | 25    |
        | 99      | 100   |
        | 9999.5  | 10000 |

    @balance
    Scenario Outline: The limit follows the balance when the last hand <result>
      Given Ann has a balance of 5 minimums
      When Ann sits at seat 1
      And Ann bets 2 minimums on seat 1
      And Ann confirms
      And a round is played and seat 1 <result>
      And betting opens
      Then seat 1 has no bet
      When Ann bets <left> minimums on seat 1
      Then Ann tries to bet on seat 1 and is refused

      Examples:
        | result | left |
        | wins   | 7    |
        | pushes | 5    |
        | loses  | 3    |

    @round-running
    Scenario: The bet comes before the cards
      Given Ann has a balance of 10 minimums
      When Ann sits at seat 1
      And Ann bets 2 minimums on seat 1
      And Ann confirms
      And the round is dealt
      And seat 1 is dealt 5 4
      And the dealer shows 8 over a hidden T
      Then Ann tries to bet on seat 1 and is refused
      When seat 1 hits and draws K
      Then Ann tries to bet on seat 1 and is refused
      When seat 1 stands
      Then the balance of Ann is 12 minimums

    @seats
    Scenario: The one-hand game has no second hand
      Given the setting seats is 1
      And Ann has a balance of 10 minimums
      When Ann sits at seat 1
      Then Ann tries to sit at seat 2 and is refused
      And Ann tries to bet on seat 2 and is refused
