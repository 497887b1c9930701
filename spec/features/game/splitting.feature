@play
Feature: Splitting

  @split-pair @split-hands
  Scenario Outline: A pair of <card> splits into two hands
    Given seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows 8 over a hidden T
    Then seat 1 is offered only hit, stand, double and split
    When seat 1 splits and draws <one> and <two>
    Then seat 1 has 20 at stake
    And hand 1 of seat 1 holds <card> <one>
    When hand 1 of seat 1 stands
    Then hand 2 of seat 1 holds <card> <two>
    When hand 2 of seat 1 stands
    Then hand 1 of seat 1 <first>
    And hand 2 of seat 1 <second>

    Examples:
      | card | one | two | first    | second   |
      | 2    | T   | A   | loses 10 | loses 10 |
      | 3    | 4   | K   | loses 10 | loses 10 |
      | 4    | A   | 9   | loses 10 | loses 10 |
      | 5    | 6   | Q   | loses 10 | loses 10 |
      | 6    | J   | A   | loses 10 | loses 10 |
      | 7    | A   | T   | pushes   | loses 10 |
      | 8    | A   | K   | wins 10  | pushes   |
      | 9    | 8   | T   | loses 10 | wins 10  |
      | T    | 9   | 7   | wins 10  | loses 10 |
      | J    | 8   | 9   | pushes   | wins 10  |
      | Q    | 7   | 8   | loses 10 | pushes   |
      | K    | 9   | Q   | wins 10  | wins 10  |
      | 8H   | T   | J   | pushes   | pushes   |

  @split-pair
  Scenario Outline: <cards> split as cards of equal value
    Given the setting split_by is value
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 9 and 8
    And seat 1 stands
    And seat 1 stands
    Then seat 1 wins 10 on each hand

    Examples:
      | cards |
      | T J   |
      | T Q   |
      | T K   |
      | J T   |
      | J Q   |
      | J K   |
      | Q T   |
      | Q J   |
      | Q K   |
      | K T   |
      | K J   |
      | K Q   |

  @split-pair
  Scenario Outline: <cards> do not split where ranks must match
    Given the setting split_by is rank
    And seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 7 over a hidden T
    Then seat 1 is not offered split
    And seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 wins 10

    Examples:
      | cards |
      | T J   |
      | T Q   |
      | T K   |
      | J T   |
      | J Q   |
      | J K   |
      | Q T   |
      | Q J   |
      | Q K   |
      | K T   |
      | K J   |
      | K Q   |

  @split-pair
  Scenario Outline: <cards> are unlike, and do not split
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows K over a hidden Q
    Then seat 1 is offered only hit, stand and double
    And seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 loses 10

    Examples:
      | cards |
      | 9 T   |
      | K 9   |
      | A 2   |
      | 8 A   |
      | 2 3   |
      | 7H 8H |
      | 6 9   |

  @split-pair @hit
  Scenario Outline: <cards> cannot split after a hit of <card>
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows K over a hidden Q
    When seat 1 hits and draws <card>
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 loses 10

    Examples:
      | cards | card |
      | 6 6   | A    |
      | 4 4   | 4    |
      | 2 3   | 5    |
      | 3 5   | 5    |
      | A A   | A    |

  @split-hands
  Scenario Outline: The halves are dealt <deal>
    Given the setting split_deal is <deal>
    And the setting hole_card is second
    And seat 1 stakes 10 and is dealt 8S 8H
    And the dealer shows 7 over a hidden K
    When seat 1 splits and draws 3 and T
    And seat 1 hits and draws 9
    And seat 1 stands
    And seat 1 stands
    Then the cards leave the shoe in the order 8S 7 8H K 3 <rest>
    And seat 1 wins 20

    Examples:
      | deal          | rest |
      | both-first    | T 9  |
      | one-at-a-time | 9 T  |

  @split-hands @hit @bust
  Scenario Outline: Halves that hit <one> and <two> are settled apart
    Given seat 1 stakes 10 and is dealt 7 7
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 5 and 6
    And hand 1 of seat 1 keeps hitting and draws <one>
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 keeps hitting and draws <two>
    And hand 2 of seat 1 stands if asked
    Then hand 1 of seat 1 <first>
    And hand 2 of seat 1 <second>

    Examples:
      | one   | two   | first    | second   |
      | K     | 7     | loses 10 | wins 10  |
      | 8     | 9     | wins 10  | loses 10 |
      | Q     | J     | loses 10 | loses 10 |
      | 6     | T     | pushes   | loses 10 |
      | T     | 5     | loses 10 | pushes   |
      | 9     | 8     | wins 10  | wins 10  |
      | 2 2 3 | A A 3 | wins 10  | pushes   |

  @split-hands @bust @dealer-bust
  Scenario Outline: A dealer bust pays hand <alive> and not the half that bust
    Given seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 6 over a hidden T
    When seat 1 splits and draws 5 and 6
    And hand 1 of seat 1 hits and draws <one>
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 hits and draws <two>
    And hand 2 of seat 1 stands if asked
    Then the dealer draws 9 and busts
    And hand <alive> of seat 1 wins 10
    And hand <bust> of seat 1 loses 10

    Examples:
      | one | two | alive | bust |
      | K   | 2   | 2     | 1    |
      | 2   | K   | 1     | 2    |

  @split-hands @dealer-draw
  Scenario Outline: A split of <stake> <result> on each hand
    Given seat 1 stakes <stake> and is dealt 9 9
    And the dealer shows 5 over a hidden T
    When seat 1 splits and draws T and K
    And seat 1 stands
    And seat 1 stands
    Then the dealer draws <draws>
    And seat 1 <result> on each hand

    Examples:
      | stake  | draws              | result      |
      | 5      | Q and busts        | wins 5      |
      | 25     | 4 and stands on 19 | pushes      |
      | 33     | 6 and stands on 21 | loses 33    |
      | 100000 | 3 and stands on 18 | wins 100000 |

  @split-hands @double
  Scenario Outline: Both halves double, and draw <one> and <two>
    Given the setting double_after_split is true
    And seat 1 stakes 10 and is dealt 4 4
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 7 and 6
    And hand 1 of seat 1 doubles and draws <one>
    And hand 2 of seat 1 doubles and draws <two>
    Then seat 1 has 40 at stake
    And hand 1 of seat 1 <first>
    And hand 2 of seat 1 <second>

    Examples:
      | one | two | first    | second   |
      | T   | 9   | wins 20  | wins 20  |
      | 2   | K   | loses 20 | wins 20  |
      | 7   | 3   | pushes   | loses 20 |
      | 9   | 8   | wins 20  | pushes   |

  @split-hands @double
  Scenario: Only the first half doubles
    Given the setting double_after_split is true
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 9 over a hidden T
    When seat 1 splits and draws 3 and T
    And hand 1 of seat 1 doubles and draws 9
    And hand 2 of seat 1 stands
    Then hand 1 of seat 1 wins 20
    And hand 2 of seat 1 loses 10

  @split-hands @double
  Scenario: Only the second half doubles, and busts
    Given the setting double_after_split is true
    And seat 1 stakes 10 and is dealt 9 9
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws T and 4
    And hand 1 of seat 1 stands
    And hand 2 of seat 1 doubles and draws K
    Then hand 1 of seat 1 wins 10
    And hand 2 of seat 1 loses 20

  @split-hands @double
  Scenario: Neither half doubles where the table forbids it
    Given the setting double_after_split is false
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 3 and 2
    Then seat 1 tries to double and is refused
    When seat 1 hits and draws 9
    And seat 1 stands
    Then seat 1 tries to double and is refused
    When seat 1 hits and draws 9
    And seat 1 stands
    Then seat 1 wins 20

  @split-hands @double
  Scenario Outline: Split <card>s that draw <one> and <two> are offered no double where the table forbids it
    Given the setting double_after_split is false
    And seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws <one> and <two>
    Then hand 1 of seat 1 is not offered double
    When hand 1 of seat 1 stands
    Then hand 2 of seat 1 tries to double and is refused
    When hand 2 of seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | one | two | result      |
      | 4    | 5   | 6   | loses 20    |
      | 7    | A   | 4   | breaks even |
      | 9    | 2   | K   | breaks even |

  @split-hands @double
  Scenario: Doubling after a hit does not extend to a split hand
    Given the setting double_after_hit is true
    And the setting double_after_split is false
    And seat 1 stakes 10 and is dealt 4 2
    And the dealer shows 7 over a hidden T
    When seat 1 hits and draws 5
    And seat 1 doubles and draws 9
    Then seat 1 wins 20
    When the next round begins
    Given seat 1 stakes 10 and is dealt 4 4
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 2 and T
    And seat 1 hits and draws 5
    Then seat 1 tries to double and is refused
    When seat 1 stands
    And seat 1 stands
    Then seat 1 loses 20

  @split-aces
  Scenario Outline: Split aces take <one> and <two> and no more
    Given seat 1 stakes 10 and is dealt A A
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws <one> and <two>
    Then seat 1 is asked nothing more
    And hand 1 of seat 1 holds A <one>
    And hand 2 of seat 1 holds A <two>
    And hand 1 of seat 1 <first>
    And hand 2 of seat 1 <second>

    Examples:
      | one | two | first    | second   |
      | 2   | 9   | loses 10 | wins 10  |
      | 8   | 3   | wins 10  | loses 10 |
      | 7   | 4   | pushes   | loses 10 |
      | 5   | 6   | loses 10 | loses 10 |
      | A   | 7   | loses 10 | pushes   |
      | 9   | A   | wins 10  | loses 10 |
      | A   | A   | loses 10 | loses 10 |

  @split-aces
  Scenario Outline: Split aces that draw <one> and <two> cannot <action>
    Given seat 1 stakes 10 and is dealt A A
    And the dealer shows 6 over a hidden T
    When seat 1 splits and draws <one> and <two>
    Then seat 1 tries to <action> and is refused
    And the dealer draws K and busts
    And seat 1 wins 10 on each hand

    Examples:
      | one | two | action |
      | 5   | 4   | hit    |

    @double-split-aces
    Examples:
      | one | two | action |
      | 6   | 5   | double |

    @resplit-aces
    Examples:
      | one | two | action |
      | A   | 9   | split  |
      | 9   | A   | split  |
      | A   | A   | split  |

  @split-21 @split-aces
  Scenario Outline: Split aces that draw <one> and <two> are paid even money
    Given the setting split_21_is_blackjack is false
    And seat 1 stakes 10 and is dealt A A
    And the dealer shows 9 over a hidden 9
    When seat 1 splits and draws <one> and <two>
    Then seat 1 is asked nothing more
    And hand 1 of seat 1 has no blackjack
    And seat 1 wins 10 on each hand

    Examples:
      | one | two |
      | T   | J   |
      | Q   | K   |
      | K   | 9   |
      | 8   | T   |

  @split-21 @split-hands
  Scenario Outline: A split <card> that draws an ace is paid even money
    Given the setting split_21_is_blackjack is false
    And seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows 9 over a hidden T
    When seat 1 splits and draws A and A
    And hand 1 of seat 1 stands if asked
    And hand 2 of seat 1 stands if asked
    Then seat 1 wins 10 on each hand

    Examples:
      | card |
      | T    |
      | J    |
      | Q    |
      | K    |

  @split-21 @push
  Scenario: A split 21 ties with a drawn 21
    Given the setting split_21_is_blackjack is false
    And seat 1 stakes 10 and is dealt A A
    And the dealer shows 6 over a hidden 5
    When seat 1 splits and draws K and 9
    Then the dealer draws T and stands on 21
    And hand 1 of seat 1 pushes
    And hand 2 of seat 1 loses 10

  @split-21
  Scenario Outline: Where a split 21 is a blackjack, <card> and <one> win 3:2
    Given the setting split_21_is_blackjack is true
    And seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows 6 over a hidden 5
    When seat 1 splits and draws <one> and 9
    And hand 2 of seat 1 stands if asked
    Then the dealer draws T and stands on 21
    And hand 1 of seat 1 wins 15
    And hand 2 of seat 1 loses 10

    Examples:
      | card | one |
      | A    | K   |
      | Q    | A   |

  @resplit
  Scenario Outline: A seat of two hands cannot split <card> again
    Given the setting max_hands is 2
    And seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws <one> and <two>
    Then hand 1 of seat 1 is not offered split
    And seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | one | two | result      |
      | 8    | 8   | T   | breaks even |
      | 9    | T   | 9   | wins 20     |
      | 2    | 2   | 2   | loses 20    |
      | K    | Q   | K   | wins 20     |

  @resplit
  Scenario Outline: A second split makes three hands, and the new one plays <plays>
    Given the setting max_hands is 3 or 4
    And the setting resplit_plays is <plays>
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 8 and 9
    And hand 1 of seat 1 splits and draws A and T
    And seat 1 stands
    And seat 1 stands
    And seat 1 stands
    Then seat 1 has 30 at stake
    And hand 1 of seat 1 wins 10
    And hand 2 of seat 1 <second>
    And hand 3 of seat 1 <third>

    Examples:
      | plays | second   | third    |
      | next  | pushes   | loses 10 |
      | last  | loses 10 | pushes   |

  @resplit @split-hands
  Scenario Outline: The second half of <card> splits again
    Given the setting max_hands is 3 or 4
    And seat 1 stakes 10 and is dealt <card> <card>
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws 7 and <card>
    And seat 1 stands
    And hand 2 of seat 1 splits and draws 8 and 6
    And seat 1 stands
    And seat 1 stands
    Then seat 1 <result>

    Examples:
      | card | result      |
      | 2    | loses 30    |
      | 9    | loses 20    |
      | K    | breaks even |

  @resplit
  Scenario: A seat of three hands cannot split again
    Given the setting max_hands is 3
    And seat 1 stakes 10 and is dealt 9 9
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws T and 9
    And seat 1 stands
    And seat 1 splits and draws 9 and 9
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 wins 30

  @resplit
  Scenario: A seat splits to four hands and no further
    Given the setting max_hands is 4
    And seat 1 stakes 10 and is dealt 9 9
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws T and 9
    And seat 1 stands
    And seat 1 splits and draws 8 and 9
    And seat 1 stands
    And seat 1 splits and draws 9 and 9
    Then seat 1 has 40 at stake
    And seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then hand 1 of seat 1 wins 10
    And hand 2 of seat 1 loses 10
    And hand 3 of seat 1 pushes
    And hand 4 of seat 1 pushes

  @resplit @split-hands @double
  Scenario: Four hands each double
    Given the setting max_hands is 4
    And the setting resplit_plays is next
    And the setting double_after_split is true
    And seat 1 stakes 25 and is dealt 8 8
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 8 and 8
    And seat 1 splits and draws 3 and 2
    And seat 1 doubles and draws T
    And seat 1 doubles and draws 8
    And seat 1 splits and draws 2 and 3
    And seat 1 doubles and draws 5
    And seat 1 doubles and draws 9
    Then seat 1 has 200 at stake
    And hand 1 of seat 1 wins 50
    And hand 2 of seat 1 pushes
    And hand 3 of seat 1 loses 50
    And hand 4 of seat 1 wins 50

  @split-pair
  Scenario: A table of one hand a seat has no splitting
    Given the setting max_hands is 1
    And seat 1 stakes 10 and is dealt 8 8
    And the dealer shows 7 over a hidden T
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 loses 10

  @split-aces
  Scenario: Split aces hit where the table allows it
    Given the setting hit_split_aces is true
    And seat 1 stakes 10 and is dealt A A
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 2 and 5
    And seat 1 hits and draws 6
    And seat 1 stands
    And seat 1 hits and draws 5
    And seat 1 stands if asked
    Then seat 1 wins 20

  @double-split-aces
  Scenario: Split aces double where the table allows it
    Given the setting double_split_aces is true
    And the setting double_after_split is true
    And seat 1 stakes 10 and is dealt A A
    And the dealer shows 8 over a hidden T
    When seat 1 splits and draws 2 and 8
    And seat 1 doubles and draws 6
    And seat 1 stands
    Then seat 1 wins 30

  @resplit-aces
  Scenario: Aces split again where the table allows it
    Given the setting resplit_aces is true
    And the setting max_hands is 3 or 4
    And seat 1 stakes 10 and is dealt A A
    And the dealer shows 7 over a hidden T
    When seat 1 splits and draws A and 9
    And seat 1 splits and draws 8 and 7
    Then seat 1 wins 30

  @split-hands
  Scenario: The half with the pair's first card plays first
    Given the setting split_plays is first
    And seat 1 stakes 10 and is dealt 8S 8H
    And the dealer shows 7 over a hidden K
    When seat 1 splits and draws T and 9
    And seat 1 stands
    And seat 1 stands
    Then hand 1 of seat 1 holds 8S T
    And hand 2 of seat 1 holds 8H 9

  @split-hands
  Scenario Outline: The second half plays first, and the halves are dealt <deal>
    Given the setting split_plays is second
    And the setting split_deal is <deal>
    And the setting hole_card is second
    And seat 1 stakes 10 and is dealt 8S 8H
    And the dealer shows 7 over a hidden K
    When seat 1 splits and draws 3 and 9
    And seat 1 hits and draws 7
    And seat 1 stands
    And seat 1 stands
    Then the cards leave the shoe in the order 8S 7 8H K <rest>
    And hand 1 of seat 1 holds 8H 3 7
    And hand 2 of seat 1 holds 8S 9
    And hand 1 of seat 1 wins 10
    And hand 2 of seat 1 pushes

    Examples:
      | deal          | rest  |
      | both-first    | 9 3 7 |
      | one-at-a-time | 3 7 9 |

  @split-hands @resplit
  Scenario Outline: The second half of a second split plays first, dealt <deal>, and the other plays <plays>
    Given the setting split_plays is second
    And the setting max_hands is 3 or 4
    And the setting split_deal is <deal>
    And the setting resplit_plays is <plays>
    And the setting hole_card is second
    And seat 1 stakes 10 and is dealt 8S 8H
    And the dealer shows 7 over a hidden K
    When seat 1 splits and draws 8D and 9
    And hand 1 of seat 1 splits and draws T and 2
    And seat 1 stands
    And seat 1 stands
    And seat 1 stands
    Then the cards leave the shoe in the order 8S 7 8H K <rest>
    And hand 1 of seat 1 holds 8D T
    And hand 2 of seat 1 holds <second>
    And hand 3 of seat 1 holds <third>
    And seat 1 breaks even

    Examples:
      | deal          | plays | rest     | second | third |
      | both-first    | next  | 9 8D 2 T | 8H 2   | 8S 9  |
      | both-first    | last  | 9 8D 2 T | 8S 9   | 8H 2  |
      | one-at-a-time | next  | 8D T 2 9 | 8H 2   | 8S 9  |
      | one-at-a-time | last  | 8D T 9 2 | 8S 9   | 8H 2  |

  @split-hands @split-aces
  Scenario: The second of two split aces is the first hand
    Given the setting split_plays is second
    And the setting hit_split_aces is false
    And the setting double_split_aces is false
    And seat 1 stakes 10 and is dealt AS AH
    And the dealer shows 8 over a hidden K
    When seat 1 splits and draws 9 and 5
    Then hand 1 of seat 1 holds AH 9
    And hand 2 of seat 1 holds AS 5
    And hand 1 of seat 1 wins 10
    And hand 2 of seat 1 loses 10
