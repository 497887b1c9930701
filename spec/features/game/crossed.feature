@play
Feature: Each result under many conditions
  A table can go wrong on one seat, stake, suit, up card or length of hand alone.
  The rows vary all of these at once.

  @double @split-hands @dealer-draw @blackjack-pays @win @lose @push @bust
  Scenario Outline: A full table at <stake> meets <total> under <up>
    Given seat <a> stakes 20 and is dealt A K
    And seat <b> stakes <stake> and is dealt T<suit> 6<suit>
    And seat <c> stakes <stake> and is dealt J <tie>
    And seat <d> stakes <stake> and is dealt 9 5
    And seat <e> stakes <stake> and is dealt 7 9
    And seat <f> stakes <stake> and is dealt 8<suit> 3<suit>
    And seat <g> stakes <stake> and is dealt 4 4
    And the dealer shows <up> over a hidden <hole>
    When seat <b> hits and draws K<suit>
    And seat <c> stands
    And seat <d> hits and draws 7
    And seat <d> stands if asked
    And seat <e> stands
    And seat <f> doubles and draws Q<suit>
    And seat <g> splits and draws 9 and T
    And hand 1 of seat <g> stands
    And hand 2 of seat <g> stands
    Then the dealer draws <draws> and stands on <total>
    And seat <a> wins 30
    And seat <b> loses <stake>
    And seat <c> pushes
    And seat <d> wins <stake>
    And seat <e> loses <stake>
    And seat <f> wins <twice>
    And seat <g> loses <stake> on each hand

    Examples:
      | a | b | c | d | e | f | g | stake | twice | suit | up | hole | draws     | total | tie |
      | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 5     | 10    | S    | 2  | 4    | T A       | 17    | 7   |
      | 2 | 3 | 4 | 5 | 6 | 7 | 1 | 25    | 50    | H    | 3  | 2    | 4 7 2     | 18    | 8   |
      | 3 | 4 | 5 | 6 | 7 | 1 | 2 | 50    | 100   | D    | 4  | 8    | 4 3       | 19    | 9   |
      | 4 | 5 | 6 | 7 | 1 | 2 | 3 | 100   | 200   | C    | 5  | 3    | 2 2 4 4   | 20    | K   |
      | 5 | 6 | 7 | 1 | 2 | 3 | 4 | 250   | 500   | S    | 6  | T    | 2         | 18    | 8   |
      | 6 | 7 | 1 | 2 | 3 | 4 | 5 | 500   | 1000  | H    | 7  | 2    | 3 2 2 3   | 19    | 9   |
      | 7 | 1 | 2 | 3 | 4 | 5 | 6 | 1000  | 2000  | D    | 8  | 4    | A 3 4     | 20    | K   |
      | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 2500  | 5000  | C    | 9  | 3    | A A A A A | 17    | 7   |
      | 2 | 3 | 4 | 5 | 6 | 7 | 1 | 5000  | 10000 | S    | T  | 2    | 4 3       | 19    | 9   |
      | 3 | 4 | 5 | 6 | 7 | 1 | 2 | 10000 | 20000 | H    | J  | 6    | 4         | 20    | K   |
      | 4 | 5 | 6 | 7 | 1 | 2 | 3 | 25000 | 50000 | D    | Q  | 3    | 2 A A     | 17    | 7   |
      | 5 | 6 | 7 | 1 | 2 | 3 | 4 | 75    | 150   | C    | K  | 2    | A A 2 2   | 18    | 8   |

  @double @split-hands @dealer-draw @blackjack-pays @bust @dealer-bust
  Scenario Outline: A full table at <stake> sees the dealer bust with <total>
    Given seat <a> stakes 20 and is dealt A K
    And seat <b> stakes <stake> and is dealt T<suit> 6<suit>
    And seat <c> stakes <stake> and is dealt J 8
    And seat <d> stakes <stake> and is dealt 9 5
    And seat <e> stakes <stake> and is dealt 7 9
    And seat <f> stakes <stake> and is dealt 8<suit> 3<suit>
    And seat <g> stakes <stake> and is dealt 4 4
    And the dealer shows <up> over a hidden <hole>
    When seat <b> hits and draws K<suit>
    And seat <c> stands
    And seat <d> hits and draws 7
    And seat <d> stands if asked
    And seat <e> stands
    And seat <f> doubles and draws Q<suit>
    And seat <g> splits and draws 9 and T
    And hand 1 of seat <g> stands
    And hand 2 of seat <g> stands
    Then the dealer draws <draws> and busts with <total>
    And seat <a> wins 30
    And seat <b> loses <stake>
    And seat <c> wins <stake>
    And seat <d> wins <stake>
    And seat <e> wins <stake>
    And seat <f> wins <twice>
    And seat <g> wins <stake> on each hand

    Examples:
      | a | b | c | d | e | f | g | stake | twice | suit | up | hole | draws     | total |
      | 6 | 7 | 1 | 2 | 3 | 4 | 5 | 100   | 200   | S    | 6  | T    | 6         | 22    |
      | 7 | 1 | 2 | 3 | 4 | 5 | 6 | 5     | 10    | H    | 2  | 4    | T 7       | 23    |
      | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 1000  | 2000  | D    | 8  | 4    | A 3 8     | 24    |
      | 2 | 3 | 4 | 5 | 6 | 7 | 1 | 25    | 50    | C    | 5  | 3    | 2 2 4 9   | 25    |
      | 3 | 4 | 5 | 6 | 7 | 1 | 2 | 500   | 1000  | S    | 9  | 3    | A A A A Q | 26    |

  @insurance-cost @insurance-lose
  Scenario Outline: A full table insures <stake> and the dealer has no blackjack
    Given seat 1 stakes <stake> and is dealt T<suit> 9<suit>
    And seat 2 stakes <stake> and is dealt 8 9
    And seat 3 stakes <stake> and is dealt K Q
    And seat 4 stakes <stake> and is dealt 7 6
    And seat 5 stakes <stake> and is dealt 9 J
    And seat 6 stakes <stake> and is dealt 5 T
    And seat 7 stakes <stake> and is dealt Q 8
    And the dealer shows A over a hidden 7
    When seat 1 takes insurance
    And seat 2 takes insurance
    And seat 3 takes insurance
    And seat 4 takes insurance
    And seat 5 takes insurance
    And seat 6 takes insurance
    And seat 7 takes insurance
    And seat 1 stands
    And seat 2 stands
    And seat 3 stands
    And seat 4 stands
    And seat 5 stands
    And seat 6 stands
    And seat 7 stands
    Then seat 1 loses <half> on insurance
    And seat 2 loses <half> on insurance
    And seat 3 loses <half> on insurance
    And seat 4 loses <half> on insurance
    And seat 5 loses <half> on insurance
    And seat 6 loses <half> on insurance
    And seat 7 loses <half> on insurance
    And seat 1 wins <half>

    Examples:
      | stake | half  | suit |
      | 50    | 25    | S    |
      | 100   | 50    | H    |
      | 250   | 125   | D    |
      | 500   | 250   | C    |
      | 1000  | 500   | S    |
      | 5000  | 2500  | H    |
      | 10000 | 5000  | D    |
      | 25000 | 12500 | C    |

  @insurance-cost @insurance-win
  Scenario Outline: A full table insures <stake> against a blackjack
    Given seat 1 stakes <stake> and is dealt T<suit> 9<suit>
    And seat 2 stakes <stake> and is dealt 8 9
    And seat 3 stakes <stake> and is dealt K Q
    And seat 4 stakes <stake> and is dealt 7 6
    And seat 5 stakes <stake> and is dealt 9 J
    And seat 6 stakes <stake> and is dealt 5 T
    And seat 7 stakes <stake> and is dealt Q 8
    And the dealer shows A over a hidden <hole>
    When seat 1 takes insurance
    And seat 2 takes insurance
    And seat 3 takes insurance
    And seat 4 takes insurance
    And seat 5 takes insurance
    And seat 6 takes insurance
    And seat 7 takes insurance
    And seat 1 stands if asked
    And seat 2 stands if asked
    And seat 3 stands if asked
    And seat 4 stands if asked
    And seat 5 stands if asked
    And seat 6 stands if asked
    And seat 7 stands if asked
    Then seat 1 wins <stake> on insurance
    And seat 2 wins <stake> on insurance
    And seat 3 wins <stake> on insurance
    And seat 4 wins <stake> on insurance
    And seat 5 wins <stake> on insurance
    And seat 6 wins <stake> on insurance
    And seat 7 wins <stake> on insurance
    And seat 1 breaks even

    Examples:
      | stake | suit | hole |
      | 100   | S    | T    |
      | 500   | H    | J    |
      | 1000  | D    | Q    |
      | 10000 | C    | K    |

  @seat-order @insurance-offer @several-seats
  Scenario Outline: Seat <second> cannot <action> while seat <first> is asked about insurance
    Given the setting seat_order is <order>
    And seat <first> stakes 10 and is dealt T 9
    And seat <second> stakes 20 and is dealt T 7
    And the dealer shows A over a hidden 7
    Then it is the turn of seat <first>
    And seat <second> tries to <action> out of turn and is refused
    When seat <first> declines insurance
    Then it is the turn of seat <second>
    And seat <first> tries to <action> out of turn and is refused
    When seat <second> declines insurance
    And seat <first> stands
    And seat <second> stands
    Then seat <first> wins 10
    And seat <second> loses 20

    Examples:
      | order      | first | second | action  |
      | ascending  | 1     | 3      | insure  |
      | ascending  | 2     | 3      | decline |
      | descending | 3     | 1      | insure  |
      | descending | 3     | 2      | decline |

  @hit @win @lose @push @bust
  Scenario Outline: <total> on <count> cards <result> against 19
    Given seat 1 stakes 10 and is dealt <cards>
    And the dealer shows 9 over a hidden K
    When seat 1 keeps hitting and draws <draws>
    And seat 1 stands if asked
    Then seat 1 <result>

    Examples:
      | count | cards | draws     | total | result   |
      | 3     | T 4   | 4         | 18    | loses 10 |
      | 3     | T 4   | 5         | 19    | pushes   |
      | 3     | T 4   | 6         | 20    | wins 10  |
      | 3     | T 4   | 9         | 23    | loses 10 |
      | 4     | 8 3   | 3 4       | 18    | loses 10 |
      | 4     | 8 3   | 3 5       | 19    | pushes   |
      | 4     | 8 3   | 3 6       | 20    | wins 10  |
      | 4     | 8 3   | 3 9       | 23    | loses 10 |
      | 5     | 5 4   | 2 3 4     | 18    | loses 10 |
      | 5     | 5 4   | 2 3 5     | 19    | pushes   |
      | 5     | 5 4   | 2 3 6     | 20    | wins 10  |
      | 5     | 5 4   | 2 3 9     | 23    | loses 10 |
      | 6     | 3 2   | 4 2 3 4   | 18    | loses 10 |
      | 6     | 3 2   | 4 2 3 5   | 19    | pushes   |
      | 6     | 3 2   | 4 2 3 6   | 20    | wins 10  |
      | 6     | 3 2   | 4 2 3 9   | 23    | loses 10 |
      | 7     | 2 3   | 2 2 3 2 4 | 18    | loses 10 |
      | 7     | 2 3   | 2 2 3 2 5 | 19    | pushes   |
      | 7     | 2 3   | 2 2 3 2 6 | 20    | wins 10  |
      | 7     | 2 3   | 2 2 3 2 9 | 23    | loses 10 |

  @double
  Scenario Outline: There is no double once a hand has drawn <draws>
    Given the setting double_after_hit is false
    And seat 1 stakes 10 and is dealt 2 3
    And the dealer shows 9 over a hidden K
    When seat 1 keeps hitting and draws <draws>
    Then seat 1 tries to double and is refused
    When seat 1 stands
    Then seat 1 loses 10

    Examples:
      | draws   |
      | 2 4     |
      | 2 2 2   |
      | 2 2 2 3 |

  @dealer-stand @ace
  Scenario Outline: The dealer stands on the soft 17 of <up> <hole> <draws>
    Given seat 1 stakes 10 and is dealt T 8
    And the dealer shows <up> over a hidden <hole>
    When seat 1 stands
    Then the dealer draws <draws> and stands
    And the dealer totals soft 17
    And seat 1 wins 10

    Examples:
      | up | hole | draws |
      | 3  | 3    | A     |
      | 2  | 2    | 2 A   |
      | 4  | A    | A A   |
      | 3  | A    | A A A |
      | 2  | A    | 2 A A |

  @seat-order @split-pair @several-seats
  Scenario Outline: Seat <second> cannot split while seat <first> is deciding on a pair
    Given the setting seat_order is <order>
    And seat <first> stakes 10 and is dealt K K
    And seat <second> stakes 20 and is dealt 8 8
    And the dealer shows 9 over a hidden T
    Then seat <second> tries to split out of turn and is refused
    When seat <first> stands
    And seat <second> stands
    Then seat <first> wins 10
    And seat <second> loses 20

    Examples:
      | order      | first | second |
      | ascending  | 1     | 2      |
      | descending | 3     | 2      |

  @resplit @split-hands @dealer-draw @win @lose @bust @push
  Scenario Outline: Four split hands at <stake> win, tie, lose and bust under <up>
    Given the setting max_hands is 4
    And seat 1 stakes <stake> and is dealt 8<suit> 8<suit>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 splits and draws 4 and 8
    And seat 1 hits and draws <a>
    And hand 1 of seat 1 stands if asked
    And seat 1 splits and draws 4 and 8
    And seat 1 hits and draws <b>
    And hand 2 of seat 1 stands if asked
    And seat 1 splits and draws 4 and 4
    And seat 1 hits and draws <c>
    And hand 3 of seat 1 stands if asked
    And seat 1 hits and draws <d>
    And hand 4 of seat 1 stands if asked
    Then the dealer draws <draws> and stands on 19
    And hand 1 of seat 1 <first>
    And hand 2 of seat 1 <second>
    And hand 3 of seat 1 <third>
    And hand 4 of seat 1 <fourth>

    Examples:
      | stake | suit | up | hole | draws     | a | b | c | d | first       | second      | third       | fourth      |
      | 5     | S    | 2  | 4    | T 3       | 8 | K | 7 | 5 | wins 5      | loses 5     | pushes      | loses 5     |
      | 25    | H    | 3  | 2    | 4 7 3     | K | 7 | 5 | 8 | loses 25    | pushes      | loses 25    | wins 25     |
      | 50    | D    | 4  | 8    | 4 3       | 7 | 5 | 8 | K | pushes      | loses 50    | wins 50     | loses 50    |
      | 100   | C    | 5  | 3    | 2 2 4 3   | 5 | 8 | K | 7 | loses 100   | wins 100    | loses 100   | pushes      |
      | 250   | S    | 6  | T    | 3         | K | 7 | 5 | 8 | loses 250   | pushes      | loses 250   | wins 250    |
      | 500   | H    | 7  | 2    | 3 2 2 3   | 7 | 5 | 8 | K | pushes      | loses 500   | wins 500    | loses 500   |
      | 1000  | D    | 8  | 4    | A 3 3     | 5 | 8 | K | 7 | loses 1000  | wins 1000   | loses 1000  | pushes      |
      | 2500  | C    | 9  | 3    | A A A A 3 | 8 | K | 7 | 5 | wins 2500   | loses 2500  | pushes      | loses 2500  |
      | 5000  | S    | T  | 2    | 4 3       | 7 | 5 | 8 | K | pushes      | loses 5000  | wins 5000   | loses 5000  |
      | 10000 | H    | J  | 6    | 3         | 5 | 8 | K | 7 | loses 10000 | wins 10000  | loses 10000 | pushes      |
      | 25000 | D    | Q  | 3    | 2 A 3     | 8 | K | 7 | 5 | wins 25000  | loses 25000 | pushes      | loses 25000 |
      | 75    | C    | K  | 2    | A A 2 3   | K | 7 | 5 | 8 | loses 75    | pushes      | loses 75    | wins 75     |

  @double @dealer-draw @win
  Scenario Outline: A double of <stake> wins under <up>
    Given seat 1 stakes <stake> and is dealt 8<suit> 3<suit>
    And the dealer shows <up> over a hidden <hole>
    When seat 1 doubles and draws Q<suit>
    Then the dealer draws <draws> and stands on <total>
    And seat 1 wins <twice>

    Examples:
      | stake | twice | suit | up | hole | draws     | total |
      | 500   | 1000  | S    | 2  | 4    | T A       | 17    |
      | 1000  | 2000  | H    | 3  | 2    | 4 7 2     | 18    |
      | 2500  | 5000  | D    | 4  | 8    | 4 3       | 19    |
      | 5000  | 10000 | C    | 5  | 3    | 2 2 4 4   | 20    |
      | 10000 | 20000 | S    | 6  | T    | A         | 17    |
      | 25000 | 50000 | H    | 7  | 2    | 3 2 2 2   | 18    |
      | 75    | 150   | D    | 8  | 4    | A 3 3     | 19    |
      | 5     | 10    | C    | 9  | 3    | A A A A 4 | 20    |
      | 25    | 50    | S    | T  | 2    | 4 A       | 17    |
      | 50    | 100   | H    | J  | 6    | 2         | 18    |
      | 100   | 200   | D    | Q  | 3    | 2 A 3     | 19    |
      | 250   | 500   | C    | K  | 2    | A A 2 4   | 20    |

  @bust @blackjack @blackjack-pays @push @several-seats
  Scenario Outline: A blackjack, a bust and a tie at <stake> meet <total> under <up>
    Given seat <a> stakes 20 and is dealt A K
    And seat <b> stakes <stake> and is dealt T<suit> 6<suit>
    And seat <c> stakes <stake> and is dealt J <tie>
    And the dealer shows <up> over a hidden <hole>
    When seat <b> hits and draws K<suit>
    And seat <c> stands
    Then the dealer draws <draws> and stands on <total>
    And seat <a> wins 30
    And seat <b> loses <stake>
    And seat <c> pushes

    Examples:
      | a | b | c | stake | suit | up | hole | draws     | total | tie |
      | 1 | 2 | 3 | 100   | S    | 3  | 2    | 4 7 2     | 18    | 8   |
      | 2 | 3 | 1 | 1000  | H    | 5  | 3    | 2 2 4 3   | 19    | 9   |
      | 3 | 1 | 2 | 5     | D    | 7  | 2    | 3 2 2 4   | 20    | K   |
      | 1 | 2 | 3 | 500   | C    | 9  | 3    | A A A A A | 17    | 7   |
      | 2 | 3 | 1 | 25    | S    | J  | 6    | 2         | 18    | 8   |
      | 3 | 1 | 2 | 5000  | H    | K  | 2    | A A 2 3   | 19    | 9   |
      | 1 | 2 | 3 | 50    | D    | 2  | 4    | T 4       | 20    | K   |
      | 2 | 3 | 1 | 10000 | C    | 4  | 8    | 4 A       | 17    | 7   |

  @bust @dealer-bust @blackjack @blackjack-pays @several-seats
  Scenario Outline: A blackjack, a bust and 18 at <stake> see the dealer bust with <total>
    Given seat <a> stakes 20 and is dealt A K
    And seat <b> stakes <stake> and is dealt T<suit> 6<suit>
    And seat <c> stakes <stake> and is dealt J 8
    And the dealer shows <up> over a hidden <hole>
    When seat <b> hits and draws K<suit>
    And seat <c> stands
    Then the dealer draws <draws> and busts with <total>
    And seat <a> wins 30
    And seat <b> loses <stake>
    And seat <c> wins <stake>

    Examples:
      | a | b | c | stake | suit | up | hole | draws     | total |
      | 1 | 2 | 3 | 100   | S    | 6  | T    | 6         | 22    |
      | 2 | 3 | 1 | 5     | H    | 2  | 4    | T 7       | 23    |
      | 3 | 1 | 2 | 1000  | D    | 8  | 4    | A 3 8     | 24    |
      | 1 | 2 | 3 | 25    | C    | 5  | 3    | 2 2 4 9   | 25    |
      | 2 | 3 | 1 | 500   | S    | 9  | 3    | A A A A Q | 26    |

  @insurance-offer @insurance-cost @insurance-lose
  Scenario Outline: A hand insures <stake> and the dealer has no blackjack
    Given seat 1 stakes <stake> and is dealt T<suit> 9<suit>
    And the dealer shows A over a hidden 7
    When seat 1 takes insurance
    And seat 1 stands
    Then seat 1 loses <half> on insurance
    And seat 1 wins <half>

    Examples:
      | stake | half  | suit |
      | 50    | 25    | S    |
      | 100   | 50    | H    |
      | 250   | 125   | D    |
      | 500   | 250   | C    |
      | 1000  | 500   | S    |
      | 5000  | 2500  | H    |
      | 10000 | 5000  | D    |
      | 25000 | 12500 | C    |

  @insurance-offer @insurance-cost @insurance-win @dealer-blackjack
  Scenario Outline: A hand insures <stake> against a blackjack
    Given seat 1 stakes <stake> and is dealt T<suit> 9<suit>
    And the dealer shows A over a hidden <hole>
    When seat 1 takes insurance
    And seat 1 stands if asked
    Then seat 1 wins <stake> on insurance
    And seat 1 breaks even

    Examples:
      | stake | suit | hole |
      | 100   | S    | T    |
      | 500   | H    | J    |
      | 1000  | D    | Q    |
      | 10000 | C    | K    |

  @split-pair
  Scenario: Unlike tens on the halves of a split cannot be split again
    Given the setting split_by is rank
    And seat 1 stakes 10 and is dealt K K
    And the dealer shows 9 over a hidden T
    When seat 1 splits and draws Q and T
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 tries to split and is refused
    When seat 1 stands
    Then seat 1 wins 10 on each hand
