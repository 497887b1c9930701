@play @card-cap
Feature: A hand at the cap against a blackjack

  Scenario Outline: A hand of <cap> cards that would <at> meets a blackjack under a king and <result>
    Given the setting at_max_cards is <at>
    And the setting max_cards is <cap>
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt 2 2
    And the dealer shows K over a hidden A
    When seat 1 keeps hitting and draws <hits>
    Then seat 1 <result>

    Examples:
      | at         | cap | hits            | result   |
      | win-always | 3   | 9               | wins 10  |
      | win-always | 4   | 3 9             | wins 10  |
      | win-always | 5   | 3 3 4           | wins 10  |
      | win-always | 6   | 2 3 3 4         | wins 10  |
      | win-always | 7   | 2 2 3 3 3       | wins 10  |
      | win-always | 8   | 2 2 3 3 3 A     | wins 10  |
      | win-always | 9   | 2 2 3 3 A A A   | wins 10  |
      | win-always | 10  | 2 2 3 3 A A A A | wins 10  |
      | win        | 5   | 3 3 4           | loses 10 |
      | win        | 6   | 2 3 3 4         | loses 10 |
      | win        | 7   | 2 2 3 3 3       | loses 10 |
      | win        | 8   | 2 2 3 3 3 A     | loses 10 |

  Scenario: With no cap, no hand beats a blackjack
    Given the setting at_max_cards is win-always
    And the setting max_cards is 0
    And seat 1 stakes 10 and is dealt T 9
    And the dealer shows K over a hidden A
    When seat 1 stands if asked
    Then seat 1 loses 10

  Scenario Outline: Against a blackjack, <cap> cards of 21 win, and a bust or a card fewer loses
    Given the setting at_max_cards is win-always
    And the setting max_cards is <cap>
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt 2 2
    And seat 2 stakes 20 and is dealt 2 2
    And seat 3 stakes 30 and is dealt 2 2
    And the dealer shows Q over a hidden A
    When seat 1 keeps hitting and draws <hits> 7
    And seat 2 keeps hitting and draws <hits> 8
    And seat 3 keeps hitting and draws <hits>
    And seat 3 stands
    Then seat 1 wins 10
    And seat 2 loses 20
    And seat 3 loses 30

    Examples:
      | cap | hits          |
      | 5   | 4 6           |
      | 6   | 3 3 4         |
      | 7   | 3 3 3 A       |
      | 8   | 3 4 A A A     |
      | 10  | A A A A 4 A A |

  Scenario Outline: With <setting> <value>, an insured hand of <cap> cards beats a blackjack under an ace
    Given the setting at_max_cards is win-always
    And the setting max_cards is <cap>
    And the setting <setting> is <value>
    And the setting insurance is true
    And seat 1 stakes 10 and is dealt 2 2
    And the dealer shows A over a hidden K
    When seat 1 takes insurance
    And seat 1 keeps hitting and draws <hits>
    Then hand 1 of seat 1 wins 10
    And seat 1 wins 10 on insurance

    Examples:
      | setting   | value | cap | hits        |
      | hole_card | none  | 5   | 3 3 4       |
      | hole_card | none  | 6   | 2 3 3 4     |
      | hole_card | none  | 7   | 2 2 3 3 3   |
      | hole_card | none  | 8   | 2 2 3 3 3 A |
      | peek      | never | 6   | 2 3 3 4     |

  Scenario Outline: A split hand of <cap> cards beats a blackjack, and the other half loses
    Given the setting at_max_cards is win-always
    And the setting max_cards is <cap>
    And the setting peek is ace or never
    And the setting dealer_blackjack_takes is all
    And seat 1 stakes 10 and is dealt 3 3
    And the dealer shows K over a hidden A
    When seat 1 splits and draws T and 2
    And hand 1 of seat 1 stands
    And hand 2 of seat 1 keeps hitting and draws <hits>
    Then hand 1 of seat 1 loses 10
    And hand 2 of seat 1 wins 10

    Examples:
      | cap | hits        |
      | 5   | 2 4 5       |
      | 6   | 2 2 3 4     |
      | 7   | 2 2 2 3 3   |
      | 8   | 2 2 2 3 3 A |

  Scenario Outline: A double that brings card <cap> beats a blackjack on its whole stake
    Given the setting at_max_cards is win-always
    And the setting max_cards is <cap>
    And the setting peek is ace or never
    And the setting double_after_hit is true
    And seat 1 stakes 10 and is dealt 2 2
    And the dealer shows K over a hidden A
    When seat 1 keeps hitting and draws <hits>
    And seat 1 doubles and draws 5
    Then seat 1 wins 20

    Examples:
      | cap | hits  |
      | 5   | 3 4   |
      | 6   | 2 2 3 |

  Scenario Outline: Both halves of a split reach <cap> cards and beat a blackjack, whatever it takes
    Given the setting at_max_cards is win-always
    And the setting max_cards is <cap>
    And the setting peek is ace or never
    And seat 1 stakes 10 and is dealt 4 4
    And the dealer shows K over a hidden A
    When seat 1 splits and draws 2 and 3
    And hand 1 of seat 1 keeps hitting and draws <first>
    And hand 2 of seat 1 keeps hitting and draws <second>
    Then seat 1 wins 10 on each hand

    Examples:
      | cap | first       | second      |
      | 5   | 2 3 5       | 2 3 5       |
      | 6   | 2 3 3 5     | 2 2 3 5     |
      | 7   | 2 3 3 A 5   | 2 2 3 A 5   |
      | 8   | 2 2 3 3 A A | 2 3 3 A A A |

  Scenario Outline: With no hole card there is no peek, so split hands meet a blackjack at a cap of <cap>
    Given the setting at_max_cards is win-always
    And the setting max_cards is <cap>
    And the setting hole_card is none
    And the setting peek is ace-and-ten
    And seat 1 stakes 10 and is dealt 4 4
    And seat 2 stakes 20 and is dealt 5 5
    And the dealer shows K over a hidden A
    When seat 1 splits and draws 2 and 2
    And hand 1 of seat 1 keeps hitting and draws <hits> 9
    And hand 2 of seat 1 keeps hitting and draws <hits> 6
    And seat 2 keeps hitting and draws <short>
    And seat 2 stands
    Then hand 1 of seat 1 loses 10
    And hand 2 of seat 1 wins 10
    And seat 2 loses 20

    Examples:
      | cap | hits      | short     |
      | 5   | 3 4       | 3 3       |
      | 6   | 2 3 3     | 3 3 A     |
      | 7   | 2 3 3 A   | 3 3 A A   |
      | 8   | 2 3 A A 2 | 3 3 A A A |
