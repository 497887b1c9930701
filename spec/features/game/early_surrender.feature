@play @surrender
Feature: Early surrender

  Background:
    Given the setting surrender is early

  Scenario Outline: An early surrender of <stake> gets half back against <up> over a hidden <hole>
    Given seat 1 stakes <stake> and is dealt <cards>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 surrenders
    Then seat 1 is asked nothing more
    And seat 1 loses <lost>

    Examples:
      | stake | cards | up | hole | lost  |
      | 10    | T 6   | K  | A    | 5     |
      | 25    | 8 8   | T  | A    | 12.50 |
      | 7.30  | 9 7   | Q  | A    | 3.65  |
      | 1000  | A 4   | J  | A    | 500   |

  Scenario Outline: A hand that <choice> surrenders early against a hidden <hole>
    Given the setting insurance is true
    And seat 1 stakes 20 and is dealt T 6
    And the dealer shows A over a hidden <hole>
    Then seat 1 is offered only insurance
    And seat 1 tries to surrender and is refused
    When seat 1 <choice>
    And seat 1 surrenders
    Then hand 1 of seat 1 loses 10
    And seat 1 <net>

    Examples:
      | choice             | hole | net      |
      | declines insurance | K    | loses 10 |
      | takes insurance    | K    | wins 10  |
      | takes insurance    | 9    | loses 20 |

  Scenario Outline: Half of <stake> comes back unrounded from a surrender under an ace
    Given the setting insurance is true
    And seat 1 stakes <stake> and is dealt T 6
    And the dealer shows A over a hidden <hole>
    When seat 1 declines insurance
    And seat 1 surrenders
    Then seat 1 loses <lost>

    Examples:
      | stake | hole | lost  |
      | 25    | Q    | 12.50 |
      | 5.01  | 9    | 2.505 |

  Scenario: With no insurance, a hand surrenders early against a blackjack under an ace
    Given the setting insurance is false
    And seat 1 stakes 20 and is dealt T 6
    And the dealer shows A over a hidden K
    When seat 1 surrenders
    Then seat 1 loses 10

  Scenario: An early surrender is not the only choice where the dealer does not look first
    Given the setting peek is ace or never
    And seat 1 stakes 10 and is dealt T 6
    And the dealer shows K over a hidden A
    Then seat 1 is offered hit, stand and surrender
    And seat 1 tries to decline and is refused
    When seat 1 surrenders
    Then seat 1 loses 5

  Scenario Outline: Under an ace with <setting> <value>, surrender comes with the first decision
    Given the setting <setting> is <value>
    And the setting insurance is true
    And seat 1 stakes 10 and is dealt T 6
    And the dealer shows A over a hidden K
    When seat 1 declines insurance
    Then seat 1 is offered hit, stand and surrender
    When seat 1 surrenders
    Then seat 1 loses 5

    Examples:
      | setting   | value |
      | hole_card | none  |
      | peek      | never |

  Scenario: Under a nine there is no turn before play
    Given seat 1 stakes 10 and is dealt T 6
    And the dealer shows 9 over a hidden T
    Then seat 1 is offered hit, stand and surrender
    And seat 1 tries to decline and is refused
    When seat 1 surrenders
    Then seat 1 loses 5

  Scenario: One seat's early surrender saves no other seat from a blackjack
    Given seat 1 stakes 10 and is dealt T 6
    And seat 2 stakes 20 and is dealt T 9
    And seat 3 stakes 30 and is dealt A Q
    And the dealer shows K over a hidden A
    When seat 1 surrenders
    And seat 2 stands if asked
    Then seat 1 loses 5
    And seat 2 loses 20
    And seat 3 pushes

  Rule: The turn comes before the peek

    Background:
      Given the setting hole_card is not none
      And the setting peek is ace or ace-and-ten

    Scenario Outline: The turn to surrender under an ace is the same over a hidden <hole>
      Given the setting insurance is true
      And seat 1 stakes 10 and is dealt 9 9
      And the dealer shows A over a hidden <hole>
      When seat 1 declines insurance
      Then seat 1 is offered only surrender and decline
      And seat 1 tries to hit and is refused
      And seat 1 tries to stand and is refused
      And seat 1 tries to split and is refused
      And seat 1 tries to insure and is refused
      When seat 1 declines to surrender
      Then seat 1 tries to surrender and is refused
      When seat 1 stands if asked
      Then seat 1 <result>

      Examples:
        | hole | result   |
        | K    | loses 10 |
        | 7    | pushes   |

    Scenario Outline: The turn to surrender under <up> is the same over a hidden <hole>
      Given the setting peek is ace-and-ten
      And seat 1 stakes 10 and is dealt T 9
      And the dealer shows <up> over a hidden <hole>
      Then seat 1 is offered only surrender and decline
      When seat 1 declines to surrender
      Then seat 1 <then>
      When seat 1 stands if asked
      Then seat 1 <result>

      Examples:
        | up | hole | then                     | result   |
        | T  | A    | is asked nothing more    | loses 10 |
        | J  | 8    | is not offered surrender | wins 10  |
        | Q  | A    | is asked nothing more    | loses 10 |
        | K  | 9    | is offered hit and stand | pushes   |

    Scenario: A seat that declined in one round may surrender the same cards in the next
      Given the setting insurance is true
      And seat 1 stakes 10 and is dealt T 6
      And the dealer shows A over a hidden 8
      When seat 1 declines insurance
      And seat 1 declines to surrender
      Then seat 1 is not offered surrender
      When seat 1 stands
      And the next round begins
      Given seat 1 stakes 10 and is dealt T 6
      And the dealer shows 9 over a hidden 8
      When seat 1 surrenders
      Then seat 1 loses 5

    Scenario: A blackjack has no turn to surrender
      Given the setting insurance is true
      And seat 1 stakes 10 and is dealt A K
      And the dealer shows A over a hidden 8
      When seat 1 declines insurance
      Then seat 1 tries to surrender and is refused
      And seat 1 tries to decline and is refused
      And seat 1 wins 15

    Scenario Outline: Every seat insures, then every seat may surrender, from seat <first>
      Given the setting seat_order is <order>
      And the setting insurance is true
      And seat <first> stakes 10 and is dealt T 9
      And seat <last> stakes 20 and is dealt T 6
      And the dealer shows A over a hidden 7
      When seat <first> declines insurance
      Then it is the turn of seat <last>
      When seat <last> declines insurance
      Then it is the turn of seat <first>
      And seat <last> tries to surrender out of turn and is refused
      When seat <first> declines to surrender
      Then it is the turn of seat <last>
      When seat <last> surrenders
      And seat <first> stands
      Then seat <last> is asked nothing more
      And seat <first> wins 10
      And seat <last> loses 10

      Examples:
        | order      | first | last |
        | ascending  | 1     | 2    |
        | descending | 2     | 1    |
