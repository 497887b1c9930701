@betting
Feature: Seats

  @seats
  Rule: Taking a seat

    Background:
      Given the table has a timer
      And Ann and Bob each have a balance of 20 minimums

    @own-seat
    Scenario Outline: Seat <seat> is taken by one player, who alone bets on it
      When Ann sits at seat <seat>
      Then seat <seat> is held by Ann as the main seat
      And seat <seat> has no bet
      And Bob tries to sit at seat <seat> and is refused
      And Bob tries to bet on seat <seat> and is refused
      When Ann bets 2 minimums on seat <seat>
      And Ann confirms
      And a round is played and seat <seat> wins
      Then only seat <seat> plays
      And the balance of Ann is 22 minimums
      And the balance of Bob is 20 minimums

      Examples:
        | seat |
        | 1    |
        | 2    |
        | 3    |
        | 4    |
        | 5    |
        | 6    |
        | 7    |

    Scenario: There is no seat 0 and no seat 8
      Then Ann tries to sit at seat 0 and is refused
      And Ann tries to sit at seat 8 and is refused
      When Ann sits at seat 7
      Then seat 7 is held by Ann as the main seat

    Scenario Outline: A table of <seats> seats has no seat <next>
      Given the setting seats is <seats>
      Then Ann tries to sit at seat <next> and is refused
      When Ann sits at seat <seats>
      Then seat <seats> is held by Ann as the main seat

      Examples:
        | seats | next |
        | 2     | 3    |
        | 3     | 4    |
        | 4     | 5    |
        | 5     | 6    |
        | 6     | 7    |

    Scenario: A player who is refused an occupied seat may take the next one
      When Ann sits at seat 4
      And Ann bets the minimum on seat 4
      Then Bob tries to sit at seat 4 and is refused
      When Bob sits at seat 5
      Then seat 4 is held by Ann
      And seat 4 has a bet of the minimum
      And seat 5 is held by Bob as the main seat

    Scenario: A player cannot take the same seat twice
      When Ann sits at seat 2
      And Ann tries to sit at seat 2
      Then seat 2 is held by Ann as the main seat

    Scenario: A seat stays occupied from one round to the next
      When Ann sits at seat 3
      And Ann bets the minimum on seat 3
      And Ann confirms
      And a round is played and seat 3 loses
      And betting opens
      Then Bob tries to sit at seat 3 and is refused
      And seat 3 is held by Ann

    Scenario: A free seat is taken in the last second
      When 1 second remains
      And Ann sits at seat 6
      Then seat 6 is held by Ann

    Scenario: Seven players fill the table and each is paid for one seat
      Given Cy, Di, Ed, Flo, Gus and Hal each have a balance of 20 minimums
      When Ann sits at seat 4
      And Bob sits at seat 7
      And Cy sits at seat 1
      And Di sits at seat 6
      And Ed sits at seat 2
      And Flo sits at seat 5
      And Gus sits at seat 3
      Then Hal tries to sit at seat 1 and is refused
      And Hal tries to sit at seat 7 and is refused
      And Hal tries to sit at seat 8 and is refused
      When Ann bets 4 minimums on seat 4
      And Bob bets 7 minimums on seat 7
      And Cy bets the minimum on seat 1
      And Di bets 6 minimums on seat 6
      And Ed bets 2 minimums on seat 2
      And Flo bets 5 minimums on seat 5
      And Gus bets 3 minimums on seat 3
      And Ann confirms
      And Bob confirms
      And Cy confirms
      And Di confirms
      And Ed confirms
      And Flo confirms
      And Gus confirms
      And a round is played and every seat wins, seat 2 loses, seat 4 pushes and seat 7 loses
      Then only seats 1, 2, 3, 4, 5, 6 and 7 play
      And the balance of Ann is 20 minimums
      And the balance of Bob is 13 minimums
      And the balance of Cy is 21 minimums
      And the balance of Di is 26 minimums
      And the balance of Ed is 18 minimums
      And the balance of Flo is 25 minimums
      And the balance of Gus is 23 minimums

    @seats-per-player
    Scenario: At an ordinary table a player holds one seat
      Given the setting seats_per_player is 1
      When Ann sits at seat 3
      Then Ann tries to sit at seat 4 and is refused
      And Ann tries to sit at seat 1 and is refused
      When Ann bets the minimum on seat 3
      Then Ann tries to sit at seat 2 and is refused
      When Ann confirms
      And a round is played
      And betting opens
      Then Ann tries to sit at seat 4 and is refused
      And seats 1, 2 and 4 are free

  Rule: Taking and leaving extra seats

    Background:
      Given the table has a timer
      And the setting seats_per_player is 2 or more
      And Ann and Bob each have a balance of 20 minimums

    @extra-seat @main-seat @extra-seat-minimum @extra-seat-warning
    Scenario Outline: After seat <main>, seats <second> and <third> are extra, each with a warning and the minimum
      Given the setting seats_per_player is 3 or more
      When Ann sits at seat <main>
      Then Ann is not warned
      When Ann sits at seat <second>
      Then Ann is warned
      When Ann sits at seat <third>
      Then Ann is warned
      And seat <main> is held by Ann as the main seat
      And seats <second> and <third> are held by Ann as extra seats
      And seat <main> has no bet
      And seats <second> and <third> have a bet of the minimum
      When Ann bets the minimum on seat <main>
      And Ann confirms
      And a round is played and every seat wins
      Then the balance of Ann is 23 minimums

      Examples:
        | main | second | third |
        | 1    | 2      | 3     |
        | 7    | 6      | 5     |
        | 4    | 7      | 1     |
        | 6    | 4      | 2     |

    @extra-seat @seats
    Scenario: An extra seat must be free, and is then occupied like any other
      When Ann sits at seats 1 and 2
      And Bob sits at seat 3
      Then Bob is not warned
      And Ann tries to sit at seat 3 and is refused
      And Ann tries to sit at seat 0 and is refused
      And Ann tries to sit at seat 8 and is refused
      And Bob tries to sit at seat 2 and is refused
      And Bob tries to bet on seat 2 and is refused
      And Bob tries to leave seat 2 and is refused

    @seats-per-player
    Scenario: A third seat is granted and a fourth is not
      Given the setting seats_per_player is 3
      When Ann sits at seats 2, 4 and 6
      Then Ann tries to sit at seat 1 and is refused
      And Ann tries to sit at seat 3 and is refused
      And Ann tries to sit at seat 5 and is refused
      And Ann tries to sit at seat 7 and is refused
      When Ann bets the minimum on seat 2
      And Ann confirms
      And a round is played
      And betting opens
      Then Ann tries to sit at seat 7 and is refused
      And seats 1, 3, 5 and 7 are free

    @seats-per-player
    Scenario: Where a player may hold two seats, a third is refused
      Given the setting seats_per_player is 2
      When Ann sits at seats 1 and 2
      Then Ann tries to sit at seat 3 and is refused
      When Bob sits at seat 3
      Then seats 1 and 2 are held by Ann

    @seats-per-player
    Scenario: The limit of three is each player's own
      Given the setting seats_per_player is 3
      When Ann sits at seats 1, 2 and 3
      And Bob sits at seats 7, 6 and 5
      Then Ann tries to sit at seat 4 and is refused
      And Bob tries to sit at seat 4 and is refused
      And seats 6 and 5 are held by Bob as extra seats

    @seats-per-player @extra-seat-leave
    Scenario: A seat that is left makes room for one more, and no more
      Given the setting seats_per_player is 3
      When Ann sits at seats 1, 2 and 3
      And 11 seconds remain
      And Ann leaves seat 2
      And Ann sits at seat 5
      Then Ann is warned
      And Ann tries to sit at seat 2 and is refused
      And seat 1 is held by Ann as the main seat

    @extra-seat-time @extra-seat-warning
    Scenario Outline: An extra seat is taken with <left> left, and plays
      When Ann sits at seat 1
      And Ann bets the minimum on seat 1
      And <left> <remain>
      And Ann sits at seat 2
      Then Ann is warned
      When Ann confirms
      And the time runs out
      And a round is played and seat 2 wins
      Then only seats 1 and 2 play
      And the balance of Ann is 21 minimums

      Examples:
        | left       | remain  |
        | 11 seconds | remain  |
        | 10 seconds | remain  |
        | 1 second   | remains |

    @extra-seat-time @round-running
    Scenario: No extra seat is taken once betting has closed
      When Ann sits at seat 1
      And Ann bets the minimum on seat 1
      And Ann confirms
      And the time runs out
      Then Ann tries to sit at seat 2 and is refused
      When the round is dealt
      And seat 1 is dealt T 9
      And the dealer shows 8 over a hidden T
      Then Ann tries to sit at seat 2 and is refused
      When seat 1 stands
      And betting opens
      And Ann sits at seat 2
      Then seat 2 is held by Ann as an extra seat
      And Ann is warned

    @extra-seat-balance
    Scenario Outline: A balance of <balance> covers the main seat alone
      Given Cy has a balance of <balance>
      When Cy sits at seat 1
      Then Cy tries to sit at seat 2 and is refused
      And seat 2 is free

      Examples:
        | balance              |
        | the minimum          |
        | 2 minimums less 0.01 |

    @extra-seat-balance
    Scenario Outline: A balance of <balance> covers a second seat and not a third
      Given Cy has a balance of <balance>
      When Cy sits at seats 1 and 2
      Then Cy tries to sit at seat 3 and is refused
      And seat 2 is held by Cy as an extra seat

      Examples:
        | balance              |
        | 2 minimums           |
        | 3 minimums less 0.01 |

    @extra-seat-balance
    Scenario: Exactly three minimums cover three seats
      Given the setting seats_per_player is 3 or more
      And Cy has a balance of 3 minimums
      When Cy sits at seats 1, 2 and 3
      And Cy bets the minimum on seat 1
      Then Cy tries to bet on seat 1 and is refused
      And Cy tries to bet on seat 3 and is refused
      When Cy confirms
      And a round is played and every seat wins
      Then the balance of Cy is 6 minimums

    @extra-seat-balance
    Scenario: Chips that are on the table cannot also cover a further seat
      Given Cy has a balance of 4 minimums
      When Cy sits at seat 1
      And Cy bets 3 minimums on seat 1
      And Cy sits at seat 2
      Then Cy tries to sit at seat 3 and is refused
      When Ann sits at seats 5 and 6
      And Ann bets the minimum on seat 5
      And Ann bets 18 minimums on seat 6
      Then Ann tries to sit at seat 7 and is refused

    @extra-seat-loss
    Scenario Outline: A loss that leaves exactly the minimum for each of <seats> costs no seat
      Given the setting seats_per_player is 3 or more
      And Cy has a balance of <before> minimums
      When Cy sits at <seats>
      And Cy bets the minimum on seat 4
      And Cy confirms
      And a round is played and seat 4 loses
      And betting opens
      Then <seats> are held by Cy
      And seat 2 has a bet of the minimum

      Examples:
        | seats            | before |
        | seats 4 and 2    | 3      |
        | seats 4, 2 and 6 | 4      |

    @extra-seat-loss
    Scenario Outline: A loss that leaves <after> for <seats> costs the extra seats
      Given the setting seats_per_player is 3 or more
      And Cy has a balance of <before>
      When Cy sits at <seats>
      And Cy bets the minimum on seat 4
      And Ann sits at seats 1 and 7
      And Ann bets the minimum on seat 1
      And Cy confirms
      And Ann confirms
      And a round is played and seat 4 loses
      Then <seats> are held by Cy
      When betting opens
      Then seats 2 and 6 are free
      And seat 4 is held by Cy as the main seat
      And the balance of Cy is <after>
      And seat 7 is held by Ann as an extra seat
      When Bob sits at seat 2
      Then seat 2 has no bet

      Examples:
        | seats            | before               | after                |
        | seats 4 and 2    | 3 minimums less 0.01 | 2 minimums less 0.01 |
        | seats 4 and 2    | 2 minimums           | the minimum          |
        | seats 4, 2 and 6 | 4 minimums less 0.01 | 3 minimums less 0.01 |

    @extra-seat-loss
    Scenario: Winnings count before the balance is looked at
      Given the setting seats_per_player is 3 or more
      And Cy has a balance of 3 minimums
      When Cy sits at seats 1, 2 and 3
      And Cy bets the minimum on seat 1
      And Cy confirms
      And a round is played and seat 1 wins and seat 3 loses
      And betting opens
      Then seats 2 and 3 are held by Cy as extra seats

    @extra-seat-warning @extra-seat-leave
    Scenario: A player who is warned leaves the seat at no cost
      When Ann sits at seat 1
      And 11 seconds remain
      And Ann sits at seat 2
      Then Ann is warned
      When Ann leaves seat 2
      Then seat 2 is free
      When Ann bets the minimum on seat 1
      And Ann confirms
      And a round is played and every seat loses
      Then only seat 1 plays
      And the balance of Ann is 19 minimums

    @extra-seat-leave
    Scenario: With 11 seconds left an extra seat is left, and its raised bet goes with it
      Given the setting seats_per_player is 3 or more
      When Ann sits at seats 1, 2 and 3
      And Ann bets 4 minimums on seat 3
      And 11 seconds remain
      And Ann leaves seat 3
      Then seat 2 has a bet of the minimum
      And Ann tries to bet on seat 3 and is refused
      When Bob sits at seat 3
      Then seat 3 has no bet
      And seat 3 is held by Bob as the main seat
      And the balance of Ann is 20 minimums

    @extra-seat-leave
    Scenario: From 10 seconds left an extra seat stays
      Given the setting seats_per_player is 3 or more
      And the setting unseat_lock_seconds is 10 or more
      When Ann sits at seats 1, 2 and 3
      And Ann bets the minimum on seat 1
      And 10 seconds remain
      Then Ann tries to leave seat 2 and is refused
      And Ann tries to leave seat 3 and is refused
      When 9 seconds remain
      Then Ann tries to leave seat 2 and is refused
      When 1 second remains
      Then Ann tries to leave seat 3 and is refused
      When Ann confirms
      And the time runs out
      Then Ann tries to leave seat 2 and is refused
      When the round is dealt
      And seat 1 is dealt T 9
      And seat 2 is dealt T 9
      And seat 3 is dealt T 9
      And the dealer shows 8 over a hidden T
      Then Ann tries to leave seat 2 and is refused
      When seat 1 stands
      And seat 2 stands
      And seat 3 stands
      Then the balance of Ann is 23 minimums

    @extra-seat-opening @extra-seat-leave
    Scenario: The ten seconds are counted afresh in each round, and a seat that is left gets no more bets
      Given the setting seats_per_player is 3 or more
      And the setting unseat_lock_seconds is 10
      When Ann sits at seats 1, 2 and 3
      And Ann bets the minimum on seat 1
      And Ann confirms
      And the time runs out
      And a round is played
      And betting opens
      And 11 seconds remain
      And Ann leaves seat 2
      And 10 seconds remain
      Then Ann tries to leave seat 3 and is refused
      When Ann bets the minimum on seat 1
      And Ann confirms
      And a round is played
      Then only seats 1 and 3 play
      When betting opens
      Then seat 2 is free
