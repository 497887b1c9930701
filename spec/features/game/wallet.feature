@betting @must-hold
Feature: What must hold of any wallet

  A table is held to "What must hold" in docs/wallet.md after every request of these scenarios.
  Where it may choose, the outcomes below are those of the reference engine.

  Rule: An amount is never negative

    Background:
      Given Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 1

    @chips
    Scenario: A negative chip is refused, so that a lost hand cannot pay
      Then Ann tries to put a chip of -5 on seat 1 and is refused
      When Ann bets 4 minimums on seat 1
      Then Ann tries to put a chip of -1 on seat 1 and is refused
      And Ann tries to lower seat 1 by -5 and is refused
      When Ann confirms
      And a round is played and seat 1 loses
      Then the balance of Ann is 16 minimums

    @chips
    Scenario: A chip of nothing, or of less than a cent, makes no money
      When Ann bets 2 minimums on seat 1
      And Ann tries to put a chip of 0 on seat 1
      And Ann tries to lower seat 1 by 0
      And Ann tries to put a chip of 0.001 on seat 1
      And Ann cancels
      Then the balance of Ann is 20 minimums

    @own-seat
    Scenario: More is not taken off a bet than is on it
      When Ann bets 2 minimums on seat 1
      And Ann tries to lower seat 1 by 3 minimums
      And Ann tries to undo
      And Ann tries to undo
      And Ann tries to undo
      And Ann tries to cancel
      Then seat 1 has no bet
      And the balance of Ann is 20 minimums

  Rule: A request that comes twice moves money once

    Background:
      Given Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 1
      And Ann bets 2 minimums on seat 1
      And Ann confirms

    @confirm
    Scenario: A second confirmation does not charge again
      When Ann tries to confirm
      And a round is played and seat 1 loses
      Then the balance of Ann is 18 minimums

    @round-running
    Scenario Outline: A late <action> does not pay a won round again
      When a round is played and seat 1 wins
      Then seat 1 tries to <action> and is refused
      And the balance of Ann is 22 minimums
      When betting opens
      Then seat 1 tries to <action> and is refused
      And the balance of Ann is 22 minimums

      Examples:
        | action |
        | stand  |
        | hit    |
        | double |
        | insure |

    @round-running
    Scenario: A settled round is not dealt or paid again
      When a round is played and seat 1 wins
      And the dealer tries to deal
      And betting opens
      And the dealer tries to open betting
      Then the balance of Ann is 22 minimums

    @own-seat
    Scenario: A repeat that comes twice, and is undone twice, leaves the balance alone
      When a round is played and seat 1 wins
      And betting opens
      And Ann tries to repeat
      And Ann tries to repeat
      And Ann tries to undo
      And Ann tries to undo
      Then the balance of Ann is 22 minimums

  Rule: A hand that is going badly cannot be escaped

    Background:
      Given Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 1
      And Ann bets 2 minimums on seat 1
      And Ann confirms
      And the dealer deals from a shoe of TS 9H 7D TC

    @round-running
    Scenario: A new deal does not drop the hand
      Then the dealer tries to deal and is refused
      And the dealer tries to open betting and is refused
      When seat 1 stands
      Then the balance of Ann is 18 minimums

    @round-running
    Scenario Outline: The bet stands when its player tries to <request>
      When Ann tries to <request>
      And seat 1 stands
      Then the balance of Ann is 18 minimums

      Examples:
        | request                     |
        | leave seat 1                |
        | undo                        |
        | cancel                      |
        | repeat                      |
        | confirm                     |
        | lower seat 1 by the minimum |
        | bet on seat 1               |

    @balance
    Scenario: A wallet that is emptied in mid-hand still pays for the loss
      When Ann withdraws 18 minimums
      And seat 1 tries to double
      And seat 1 stands
      Then the balance of Ann is 0

    @balance
    Scenario: A disconnect does not hand the stake back
      When Ann disconnects
      And seat 1 stands
      And Ann reconnects
      Then the balance of Ann is 18 minimums

  Rule: Money reaches the right wallet

    Background:
      Given Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 1

    @balance
    Scenario: A win is credited to a player who has disconnected
      When Ann bets 2 minimums on seat 1
      And Ann confirms
      And the dealer deals from a shoe of KS 9H QD TC
      And Ann disconnects
      And seat 1 stands
      Then the balance of Ann is 22 minimums
      When Ann reconnects
      And betting opens
      Then the balance of Ann is 22 minimums

    @balance
    Scenario: A deposit in mid-hand is kept beside the win
      When Ann bets 2 minimums on seat 1
      And Ann confirms
      And the dealer deals from a shoe of KS 9H QD TC
      And Ann deposits 5 minimums plus 0.01
      And seat 1 stands
      Then the balance of Ann is 27 minimums plus 0.01

    @balance
    Scenario: Money that is withdrawn after the bet is not staked as well
      When Ann bets 2 minimums on seat 1
      And Ann confirms
      And Ann tries to withdraw 20 minimums
      And the dealer deals from a shoe of TS 9H 7D TC
      And seat 1 tries to stand
      Then the balance of Ann is 18 minimums

    @own-seat
    Scenario: Nobody else changes a player's bet
      When Ann bets 2 minimums on seat 1
      Then Bob tries to bet on seat 1 and is refused
      And Bob tries to lower seat 1 by the minimum and is refused
      And Bob tries to leave seat 1 and is refused
      And a stranger tries to bet on seat 1 and is refused
      And a stranger tries to sit at seat 1 and is refused
      When Bob tries to undo
      And Bob tries to cancel
      And Bob tries to confirm
      Then seat 1 has an unconfirmed bet of 2 minimums

    @own-seat
    Scenario: An undo takes back the player's own chip, and gives no more time
      Given the setting seats is 2 or more
      When Bob tries to sit at seat 2
      And Ann bets the minimum on seat 1
      And Bob tries to bet on seat 2
      And 1 second passes
      And Ann tries to undo
      And Bob tries to cancel
      Then the balance of Ann is 20 minimums

    @balance
    Scenario: A refused chip leaves the bet and the balance as they were
      When Ann bets 20 minimums on seat 1
      And Ann tries to bet on seat 1
      And Ann confirms
      And a round is played and seat 1 loses
      Then the balance of Ann is 0

  Rule: Nothing is carried into the next round

    Background:
      Given Ann and Bob each have a balance of 20 minimums
      When Ann sits at seat 1

    @split-hands
    Scenario: The stake of a split is not charged or paid again
      When Ann bets 2 minimums on seat 1
      And Ann confirms
      And the round is dealt
      And seat 1 is dealt 9 9
      And the dealer shows 8 over a hidden T
      And seat 1 splits and draws T and K
      And hand 1 of seat 1 stands
      And hand 2 of seat 1 stands
      And betting opens
      And Ann bets 2 minimums on seat 1
      And Ann confirms
      And a round is played and seat 1 wins
      Then the balance of Ann is 26 minimums

    @insurance-lose
    Scenario: Insurance from one round does not pay in the next
      Given the setting insurance is true
      When Ann bets 2 minimums on seat 1
      And Ann confirms
      And the round is dealt
      And seat 1 is dealt T 9
      And the dealer shows A over a hidden 8
      And seat 1 takes insurance
      And seat 1 stands
      And betting opens
      And Ann bets 2 minimums on seat 1
      And Ann confirms
      And the round is dealt
      And seat 1 is dealt T 9
      And the dealer shows A over a hidden K
      And seat 1 declines insurance
      And seat 1 stands if asked
      Then the balance of Ann is 17 minimums

    @balance
    Scenario: Each record of a long session bears its own id, and the balance keeps count
      When Ann wins a bet of the minimum on seat 1 in 20 rounds running
      Then the balance of Ann is 40 minimums

  Rule: A hidden card stays hidden

    Background:
      Given Ann has a balance of 30 minimums
      When Ann sits at seat 1

    @deal
    Scenario: No reply shows the hole card, or the cards to come
      When Ann bets 2 minimums on seat 1
      And Ann confirms
      And the dealer deals from a shoe of 2S 9H 3D QC 4H KS
      And seat 1 tries to split
      And seat 1 hits
      And Ann tries to confirm
      And seat 1 hits
      And seat 1 stands
      Then the balance of Ann is 30 minimums

    @deal
    Scenario: Nothing in a reply follows the hole card
      When Ann plays the same hand on seat 1 against the hole cards KC 7D 7D 9C 6S 6S 7D KC 9C 9C 7D 6S KC KC 6S 9C 7D 9C 6S 7D 6S
      Then betting is open

  Rule: Every bet is the player's own

    Background:
      Given Ann and Bob each have a balance of 100 minimums
      When Ann sits at seat 1

    @main-seat
    Scenario: Chips of one size are taken back in the order in which they were laid
      When Ann bets the minimum on seat 1
      And Ann bets 5 minimums on seat 1
      And Ann bets the minimum on seat 1
      And Ann tries to undo
      And Ann tries to undo
      Then the balance of Ann is 100 minimums

    @repeat
    Scenario: The last bet can be repeated after a chip is cancelled
      When Ann wins a bet of 2 minimums on seat 1 in 1 round running
      And Ann bets the minimum on seat 1
      And Ann tries to cancel
      And Ann tries to repeat
      Then seat 1 has a bet of 2 minimums

    @own-seat
    Scenario: A new holder of a seat gets neither its last bet nor its chips
      When Ann wins a bet of 2 minimums on seat 1 in 1 round running
      And Ann bets 3 minimums on seat 1
      And Ann tries to leave seat 1
      And Bob tries to sit at seat 1
      And Bob tries to repeat
      Then seat 1 has no bet
      When Bob bets the minimum on seat 1
      And Bob confirms
      And a round is played and seat 1 wins
      Then the balance of Ann is 102 minimums
      And the balance of Bob is 101 minimums

  Rule: No bet outside the limits is dealt to

    @bet-limits
    Scenario: Chips do not add up to more than the maximum
      Given Ann has a balance of the maximum plus 1000
      When Ann sits at seat 1
      And Ann bets the maximum on seat 1
      And Ann tries to bet on seat 1
      And Ann confirms
      And the dealer deals from a shoe of TS 9H 7D TC
      And seat 1 stands
      Then the balance of Ann is 1000

    @bet-limits
    Scenario: One chip is not more than the maximum
      Given Ann has a balance of the maximum plus 1000
      When Ann sits at seat 1
      And Ann tries to put a chip of the maximum plus 0.01 on seat 1
      And Ann tries to confirm
      And the dealer deals from a shoe of TS 9H 7D TC
      Then no seat plays

    @bet-limits
    Scenario: A bet that is a cent under the minimum does not play
      Given Ann has a balance of 20 minimums
      When Ann sits at seat 1
      And Ann tries to put a chip of the minimum less 0.01 on seat 1
      And Ann tries to confirm
      And the dealer deals from a shoe of TS 9H 7D TC
      Then no seat plays

  Rule: A full table is paid in full

    @several-seats
    Scenario: Each of seven players is paid
      Given the table has a timer
      And Ann, Bob, Cy, Dee, Ed, Flo and Gus each have a balance of 10 minimums
      When Ann sits at seat 1
      And Ann bets 2 minimums on seat 1
      And Ann confirms
      And Bob sits at seat 2
      And Bob bets 3 minimums on seat 2
      And Bob confirms
      And Cy sits at seat 3
      And Cy bets 4 minimums on seat 3
      And Cy confirms
      And Dee sits at seat 4
      And Dee bets 5 minimums on seat 4
      And Dee confirms
      And Ed sits at seat 5
      And Ed bets 6 minimums on seat 5
      And Ed confirms
      And Flo sits at seat 6
      And Flo bets 7 minimums on seat 6
      And Flo confirms
      And Gus sits at seat 7
      And Gus bets 8 minimums on seat 7
      And Gus confirms
      And a round is played and every seat wins
      Then the balance of Ann is 12 minimums
      And the balance of Gus is 18 minimums

  Rule: A large balance keeps its cents

    @balance
    Scenario: A balance that a 32-bit float cannot hold is the same after a win and a loss
      Given Ann has a balance of 200000.01
      When Ann sits at seat 1
      And Ann wins a bet of 4 minimums on seat 1 in 1 round running
      And Ann loses a bet of 4 minimums on seat 1 in 1 round running
      Then the balance of Ann is 200000.01

    @balance
    Scenario: A win that 16 bits cannot hold is paid in full
      Given the setting max_bet is none
      And Ann has a balance of 50000
      When Ann sits at seat 1
      And Ann wins a bet of 40000 on seat 1 in 1 round running
      Then the balance of Ann is 90000
