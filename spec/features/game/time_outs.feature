@play @time-out
Feature: Time-outs

  Background:
    Given the setting timeout_decision is stand or hit-to-11

  Scenario Outline: <cards> stand when the time runs out
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    Then seat 1 is not offered time-out
    When seat 1 times out
    Then seat 1 is asked nothing more
    And seat 1 has timed out
    And seat 1 holds <cards>
    And seat 1 <result>

    Examples:
      | cards | result   |
      | T 2   | loses 10 |
      | 9 7   | loses 10 |
      | T 7   | pushes   |
      | K Q   | wins 10  |
      | A A   | loses 10 |
      | A 2   | loses 10 |
      | A 7   | wins 10  |

  Scenario Outline: A table that always stands does so on <cards>
    Given the setting timeout_decision is stand
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 6 over a hidden T
    When seat 1 times out
    Then seat 1 holds <cards>
    And the dealer draws 9 and busts
    And seat 1 wins 10

    Examples:
      | cards |
      | 2 2   |
      | 5 3   |
      | 6 5   |

  Scenario Outline: A table that hits to 11 draws <draws> to <cards>
    Given the setting timeout_decision is hit-to-11
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    When seat 1 times out and draws <draws>
    Then seat 1 is asked nothing more
    And seat 1 has 10 at stake
    And seat 1 <result>

    Examples:
      | cards | draws | result   |
      | 6 5   | 9     | wins 10  |
      | 6 5   | K     | wins 10  |
      | 9 2   | A     | loses 10 |
      | 5 5   | 2     | loses 10 |
      | 6 4   | A     | wins 10  |
      | 2 2   | A     | loses 10 |
      | 4 3   | 4 8   | wins 10  |
      | 2 3   | 2 K   | pushes   |
      | 2 2   | 2 3 9 | wins 10  |

  Scenario Outline: A hand that hits <card> and then times out is played by <rule>
    Given the setting timeout_decision is <rule>
    And seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 7 over a hidden T
    When seat 1 hits and draws <card>
    And seat 1 <times out>
    Then seat 1 <result>

    Examples:
      | rule               | card | times out             | result   |
      | stand or hit-to-11 | 7    | times out             | loses 10 |
      | stand              | 6    | times out             | loses 10 |
      | hit-to-11          | 6    | times out and draws 9 | wins 10  |

  Scenario: A time-out on the first half of a split leaves the second to the player
    Given seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws T and 5
    And hand 1 of seat 1 times out
    Then hand 2 of seat 1 is offered hit and stand
    When hand 2 of seat 1 hits and draws 7
    And hand 2 of seat 1 stands
    Then hand 1 of seat 1 has timed out
    And hand 2 of seat 1 has not timed out
    And seat 1 wins 10 on each hand

  Scenario Outline: A time-out on the second half of a split is played by <rule>
    Given the setting timeout_decision is <rule>
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws T and 3
    And hand 1 of seat 1 stands
    And hand 2 of seat 1 <times out>
    Then hand 1 of seat 1 has not timed out
    And hand 2 of seat 1 <result>

    Examples:
      | rule      | times out             | result   |
      | stand     | times out             | loses 10 |
      | hit-to-11 | times out and draws 9 | wins 10  |

  Scenario Outline: A table that hits to 11 stops at a cap of <cap> cards
    Given the setting timeout_decision is hit-to-11
    And the setting max_cards is <cap>
    And seat 1 stakes 10 and is dealt 2 2
    And the dealer shows 6 over a hidden T
    When seat 1 times out and draws <draws>
    Then seat 1 totals <total>
    And the dealer draws 9 and busts
    And seat 1 wins 10

    Examples:
      | cap | draws | total |
      | 4   | 2 3   | 9     |
      | 5   | 2 2 3 | 11    |

  Scenario: A time-out binds no other seat and no later round
    Given seat 1 stakes 10 and is dealt T 3
    And seat 2 stakes 20 and is dealt T 4
    And seat 3 stakes 30 and is dealt T 5
    And the dealer shows 7 over a hidden T
    When seat 1 hits and draws 5
    And seat 1 stands
    And seat 2 times out
    And seat 3 hits and draws 5
    And seat 3 stands
    Then seat 1 wins 10
    And seat 2 loses 20
    And seat 3 wins 30
    When the next round begins
    Given seat 2 stakes 20 and is dealt T 4
    And the dealer shows 7 over a hidden T
    When seat 2 hits and draws 5
    And seat 2 stands
    Then seat 2 has not timed out
    And seat 2 wins 20

  Scenario Outline: Only the hand in turn can time out, from seat <first>
    Given the setting seat_order is <order>
    And seat <first> stakes 10 and is dealt T 9
    And seat <last> stakes 20 and is dealt T 8
    And the dealer shows 7 over a hidden T
    Then seat <last> tries to time-out out of turn and is refused
    When seat <first> stands
    Then seat <first> tries to time-out and is refused
    When seat <last> times out
    Then seat <last> tries to time-out and is refused
    And seat <last> wins 20

    Examples:
      | order      | first | last |
      | ascending  | 1     | 2    |
      | descending | 2     | 1    |

  Scenario: The turn of insurance cannot time out, and an insured hand can
    Given the setting insurance is true
    And seat 1 stakes 10 and is dealt T 9
    And the dealer shows A over a hidden 7
    Then seat 1 tries to time-out and is refused
    When seat 1 takes insurance
    And seat 1 times out
    Then seat 1 wins 5

  @bets-behind
  Scenario Outline: A backer of <cards> that time out <result>
    Given the setting bet_behind is follows or chooses
    And seat 1 stakes 10 and is dealt <cards>
    And Bob bets 24 behind seat 1
    And the dealer shows 7 over a hidden T
    When seat 1 times out
    Then Bob <result> behind seat 1

    Examples:
      | cards | result   |
      | K Q   | wins 24  |
      | T 3   | loses 24 |
