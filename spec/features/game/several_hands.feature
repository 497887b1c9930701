@play
Feature: Every seat, alone and in company

  @deal @hit @win @several-seats
  Scenario Outline: Seat <seat> alone hits and wins
    Given seat <seat> stakes 15 and is dealt T 4
    And the dealer shows 7 over a hidden T
    When seat <seat> hits and draws 5
    And seat <seat> stands
    Then seat <seat> wins 15

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @blackjack-pays @several-seats
  Scenario Outline: Seat <seat> has its blackjack paid while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt K A
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    Then seat <seat> wins 30
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @double @several-seats
  Scenario Outline: Seat <seat> doubles while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt 6 4
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    And seat <seat> doubles and draws 9
    Then seat <seat> wins 40
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @split-hands @several-seats
  Scenario Outline: Seat <seat> splits while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt 9 9
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    And seat <seat> splits and draws T and 9
    And seat <seat> stands
    And seat <seat> stands
    Then hand 1 of seat <seat> wins 20
    And hand 2 of seat <seat> pushes
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @split-aces @several-seats
  Scenario Outline: Seat <seat> splits aces while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt A A
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    And seat <seat> splits and draws 9 and 8
    Then seat <seat> is asked nothing more
    And seat <seat> wins 40
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @push @several-seats
  Scenario Outline: Seat <seat> pushes while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt T 8
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    And seat <seat> stands
    Then seat <seat> pushes
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @insurance-offer @insurance-win @several-seats
  Scenario Outline: Seat <seat> wins its insurance while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt T 8
    And the dealer shows A over a hidden K
    When seat 1 declines insurance
    And seat <seat> takes insurance
    And seat 1 stands if asked
    And seat <seat> stands if asked
    Then seat <seat> wins 20 on insurance
    And seat <seat> breaks even
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @insurance-offer @insurance-lose @several-seats
  Scenario Outline: Seat <seat> loses its insurance while seat 1 loses
    Given seat 1 stakes 10 and is dealt T 7
    And seat <seat> stakes 20 and is dealt T K
    And the dealer shows A over a hidden 8
    When seat 1 declines insurance
    And seat <seat> takes insurance
    And seat 1 stands
    And seat <seat> stands
    Then seat <seat> wins 10
    And seat 1 loses 10

    Examples:
      | seat |
      | 2    |
      | 3    |
      | 4    |
      | 5    |
      | 6    |
      | 7    |

  @win @lose @push @several-seats
  Scenario Outline: Seat <a> wins, seat <b> pushes and seat <c> loses
    Given seat <a> stakes 10 and is dealt T 9
    And seat <b> stakes 15 and is dealt T 8
    And seat <c> stakes 25 and is dealt T 7
    And the dealer shows 6 over a hidden T
    When seat <a> stands
    And seat <b> stands
    And seat <c> stands
    Then the dealer draws 2 and stands on 18
    And seat <a> wins 10
    And seat <b> pushes
    And seat <c> loses 25

    Examples:
      | a | b | c |
      | 1 | 2 | 3 |
      | 2 | 3 | 1 |
      | 3 | 1 | 2 |
      | 5 | 6 | 7 |
      | 7 | 1 | 4 |
      | 6 | 4 | 2 |

  @bust @dealer-bust @blackjack-pays @several-seats
  Scenario Outline: A dealer bust pays seat <a> and the blackjack on seat <b>, and not the bust on seat <c>
    Given seat <a> stakes 10 and is dealt T 2
    And seat <b> stakes 20 and is dealt A J
    And seat <c> stakes 25 and is dealt T 6
    And the dealer shows 6 over a hidden T
    When seat <a> stands
    And seat <c> hits and draws 6
    Then the dealer draws 6 and busts with 22
    And seat <a> wins 10
    And seat <b> wins 30
    And seat <c> loses 25

    Examples:
      | a | b | c |
      | 1 | 2 | 3 |
      | 2 | 3 | 1 |
      | 3 | 1 | 2 |
      | 5 | 6 | 7 |
      | 7 | 1 | 4 |
      | 6 | 4 | 2 |

  @insurance-offer @insurance-win @several-seats
  Scenario Outline: A dealer blackjack is settled apart on seats <a>, <b> and <c>
    Given seat <a> stakes 10 and is dealt T 9
    And seat <b> stakes 20 and is dealt A K
    And seat <c> stakes 40 and is dealt T T
    And the dealer shows A over a hidden Q
    When seat <a> takes insurance
    And seat <b> declines insurance
    And seat <c> declines insurance
    And seat <a> stands if asked
    And seat <c> stands if asked
    Then seat <a> breaks even
    And seat <b> pushes
    And seat <c> loses 40

    Examples:
      | a | b | c |
      | 1 | 2 | 3 |
      | 2 | 3 | 1 |
      | 3 | 1 | 2 |
      | 5 | 6 | 7 |
      | 7 | 1 | 4 |
      | 6 | 4 | 2 |

  @double @split-hands @several-seats
  Scenario Outline: Seats <a> and <b> each split while seat <c> doubles
    Given seat <a> stakes 10 and is dealt 8 8
    And seat <b> stakes 20 and is dealt 9 9
    And seat <c> stakes 30 and is dealt 7 4
    And the dealer shows 8 over a hidden T
    When seat <a> splits and draws T and 9
    And seat <a> stands
    And seat <a> stands
    And seat <b> splits and draws K and A
    And seat <b> stands
    And seat <b> stands
    And seat <c> doubles and draws 5
    Then seat <a> loses 10
    And seat <b> wins 40
    And seat <c> loses 60

    Examples:
      | a | b | c |
      | 1 | 2 | 3 |
      | 2 | 3 | 1 |
      | 3 | 1 | 2 |
      | 5 | 6 | 7 |
      | 7 | 1 | 4 |
      | 6 | 4 | 2 |

  @insurance-offer @insurance-cost @insurance-win @several-seats
  Scenario: Every seat insures for half of its own stake
    Given seat 1 stakes 10 and is dealt T 9
    And seat 2 stakes 30 and is dealt 5 6
    And seat 3 stakes 100 and is dealt A J
    And the dealer shows A over a hidden T
    When seat 1 takes insurance
    And seat 2 takes insurance
    And seat 3 takes insurance
    And seat 1 stands if asked
    And seat 2 stands if asked
    Then seat 1 wins 10 on insurance
    And seat 2 wins 30 on insurance
    And seat 3 wins 100

  @blackjack-pays @several-seats
  Scenario: Three blackjacks are each paid
    Given seat 1 stakes 10 and is dealt A T
    And seat 2 stakes 20 and is dealt Q A
    And seat 3 stakes 40 and is dealt A K
    And the dealer shows 9 over a hidden T
    Then seat 1 wins 15
    And seat 2 wins 30
    And seat 3 wins 60

  @bust @several-seats
  Scenario: Three busts each lose
    Given seat 1 stakes 10 and is dealt T 6
    And seat 2 stakes 20 and is dealt T 5
    And seat 3 stakes 40 and is dealt T 4
    And the dealer shows 6 over a hidden T
    And the dealer would draw 9
    When seat 1 hits and draws 6
    And seat 2 hits and draws 8
    And seat 3 hits and draws K
    Then seat 1 loses 10
    And seat 2 loses 20
    And seat 3 loses 40

  @deal @several-seats
  Scenario: A seat that sits out a round gets no cards
    Given seat 1 stakes 10 and is dealt T 9
    And seat 2 stakes 20 and is dealt T 7
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    And seat 2 stands
    Then seat 2 loses 20
    When the next round begins
    Given seat 3 stakes 30 and is dealt T 9
    And seat 1 stakes 5 and is dealt T 8
    And the dealer shows 8 over a hidden T
    When seat 1 stands
    And seat 3 stands
    Then seat 1 pushes
    And seat 3 wins 30

  @deal @seat-order @win @lose
  Scenario: Seven seats each play their own way
    Given seat 1 stakes 10 and is dealt T 9
    And seat 2 stakes 20 and is dealt A K
    And seat 3 stakes 30 and is dealt 6 5
    And seat 4 stakes 40 and is dealt 8 8
    And seat 5 stakes 50 and is dealt T 6
    And seat 6 stakes 60 and is dealt Q 8
    And seat 7 stakes 70 and is dealt A 2
    And the dealer shows 5 over a hidden T
    When seat 1 stands
    And seat 3 doubles and draws 4
    And seat 4 splits and draws J and A
    And seat 4 stands
    And seat 4 stands
    And seat 5 hits and draws 7
    And seat 6 stands
    And seat 7 keeps hitting and draws 9 8
    And seat 7 stands
    Then the dealer draws 3 and stands on 18
    And seat 1 wins 10
    And seat 2 wins 30
    And seat 3 loses 60
    And seat 4 wins 40
    And seat 5 loses 50
    And seat 6 pushes
    And seat 7 wins 70

  @insurance-offer @insurance-win
  Scenario: Seven seats are each offered insurance
    Given seat 1 stakes 10 and is dealt 8 5
    And seat 2 stakes 20 and is dealt J 4
    And seat 3 stakes 30 and is dealt 6 9
    And seat 4 stakes 40 and is dealt Q 6
    And seat 5 stakes 50 and is dealt 9 8
    And seat 6 stakes 60 and is dealt K 8
    And seat 7 stakes 70 and is dealt 9 T
    And the dealer shows A over a hidden J
    When seat 1 takes insurance
    And seat 2 declines insurance
    And seat 3 takes insurance
    And seat 4 declines insurance
    And seat 5 takes insurance
    And seat 6 declines insurance
    And seat 7 takes insurance
    And seat 1 stands if asked
    And seat 2 stands if asked
    And seat 3 stands if asked
    And seat 4 stands if asked
    And seat 5 stands if asked
    And seat 6 stands if asked
    And seat 7 stands if asked
    Then seat 1 breaks even
    And seat 2 loses 20
    And seat 3 breaks even
    And seat 4 loses 40
    And seat 5 breaks even
    And seat 6 loses 60
    And seat 7 breaks even

  @dealer-bust @deal
  Scenario: A dealer bust pays 4 seats their own stakes
    Given seat 4 stakes 20 and is dealt 6 9
    And seat 5 stakes 25 and is dealt Q 6
    And seat 6 stakes 30 and is dealt 9 8
    And seat 7 stakes 35 and is dealt K 8
    And the dealer shows 4 over a hidden T
    When seat 4 stands
    And seat 5 stands
    And seat 6 stands
    And seat 7 stands
    Then the dealer draws 9 and busts
    And seat 4 wins 20
    And seat 5 wins 25
    And seat 6 wins 30
    And seat 7 wins 35

  @dealer-bust @deal
  Scenario: A dealer bust pays 5 seats their own stakes
    Given seat 3 stakes 15 and is dealt J 4
    And seat 4 stakes 20 and is dealt 6 9
    And seat 5 stakes 25 and is dealt Q 6
    And seat 6 stakes 30 and is dealt 9 8
    And seat 7 stakes 35 and is dealt K 8
    And the dealer shows 4 over a hidden T
    When seat 3 stands
    And seat 4 stands
    And seat 5 stands
    And seat 6 stands
    And seat 7 stands
    Then the dealer draws 9 and busts
    And seat 3 wins 15
    And seat 4 wins 20
    And seat 5 wins 25
    And seat 6 wins 30
    And seat 7 wins 35

  @dealer-bust @deal
  Scenario: A dealer bust pays 6 seats their own stakes
    Given seat 2 stakes 10 and is dealt 8 5
    And seat 3 stakes 15 and is dealt J 4
    And seat 4 stakes 20 and is dealt 6 9
    And seat 5 stakes 25 and is dealt Q 6
    And seat 6 stakes 30 and is dealt 9 8
    And seat 7 stakes 35 and is dealt K 8
    And the dealer shows 4 over a hidden T
    When seat 2 stands
    And seat 3 stands
    And seat 4 stands
    And seat 5 stands
    And seat 6 stands
    And seat 7 stands
    Then the dealer draws 9 and busts
    And seat 2 wins 10
    And seat 3 wins 15
    And seat 4 wins 20
    And seat 5 wins 25
    And seat 6 wins 30
    And seat 7 wins 35

  @dealer-bust @deal
  Scenario: A dealer bust pays 7 seats their own stakes
    Given seat 1 stakes 5 and is dealt T 2
    And seat 2 stakes 10 and is dealt 8 5
    And seat 3 stakes 15 and is dealt J 4
    And seat 4 stakes 20 and is dealt 6 9
    And seat 5 stakes 25 and is dealt Q 6
    And seat 6 stakes 30 and is dealt 9 8
    And seat 7 stakes 35 and is dealt K 8
    And the dealer shows 4 over a hidden T
    When seat 1 stands
    And seat 2 stands
    And seat 3 stands
    And seat 4 stands
    And seat 5 stands
    And seat 6 stands
    And seat 7 stands
    Then the dealer draws 9 and busts
    And seat 1 wins 5
    And seat 2 wins 10
    And seat 3 wins 15
    And seat 4 wins 20
    And seat 5 wins 25
    And seat 6 wins 30
    And seat 7 wins 35
