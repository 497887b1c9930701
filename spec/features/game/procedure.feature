@engine @play @procedure
Feature: The dealer's procedure within a round

  These prove the audit, and are never played on a table. Each round is written to an event log as a
  sound dealer would deal it, with one event a second. A step then moves an event, and the log is audited.
  The cards and the money are always right.

  Rule: An opening bet is made before betting closes

    Background:
      Given seat 1 stakes 10 and is dealt T 9
      And the dealer shows 7 over a hidden K
      When seat 1 stands

    @confirm
    Scenario: A bet made while betting is open is sound
      Then the audit finds no breach

    @confirm
    Scenario: A bet made in the instant that betting closes is sound
      But the log has the bet of seat 1 at the same time as the close of betting
      Then the audit finds no breach

    @confirm
    Scenario: A bet built from two chips in good time is sound
      But the log has 5 of the bet of seat 1 before the close of betting
      Then the audit finds no breach

    @confirm @bet-after-close
    Scenario: A bet taken after betting closed is a breach
      But the log has the bet of seat 1 after the close of betting
      Then the audit finds a bet after betting closed

    @confirm @chip-after-close
    Scenario: A bet raised after betting closed is a breach
      But the log has 5 of the bet of seat 1 after the close of betting
      Then the audit finds a bet after betting closed

    @round-running @bet-after-first-card
    Scenario: A bet taken after the first card is a breach
      But the log has the bet of seat 1 after the first card
      Then the audit finds a bet after the first card

  Rule: The opening cards are dealt in order

    Background:
      Given seat 1 stakes 10 and is dealt TS 9S
      And the dealer shows 7C over a hidden KC
      When seat 1 stands

    @deal @dealer-dealt-first
    Scenario: The dealer's first card ahead of the seat's is a breach
      But the log has the dealer's first card before the TS
      Then the audit finds cards out of order

    @deal
    Scenario: Two opening cards with one time are sound
      But the log has the dealer's first card at the same time as the TS
      Then the audit finds no breach

    @deal @dealer-turn
    Scenario: A hole card that is timed when it was shown is sound
      Given the setting hole_card is not none
      But the log has the KC at the same time as the reveal
      Then the audit finds no breach

  Rule: A hole card that is dealt first may be timed when it was shown

    @deal @dealer-turn
    Scenario: It is sound even where it is a copy of the up card
      Given the house sets hole_card to first
      And the house sets decks to 8
      And seat 1 stakes 10 and is dealt TS 9S
      And the dealer shows JD over a hidden JD
      When seat 1 stands
      But the log has the dealer's first card at the same time as the reveal
      Then the audit finds no breach

  Rule: Seats are served in turn

    Background:
      Given the setting seat_order is ascending
      And seat 1 stakes 10 and is dealt TS 4S
      And seat 2 stakes 10 and is dealt TH 2H
      And the dealer shows 7C over a hidden KC
      When seat 1 hits and draws 5S
      And seat 1 stands
      And seat 2 hits and draws 6H
      And seat 2 stands

    @deal @seats-dealt-out-of-order
    Scenario: An opening card to seat 2 ahead of seat 1 is a breach
      But the log has the 2H before the 4S
      Then the audit finds cards out of order

    @seat-order
    Scenario: A player may decide before their turn
      But the log has the hit of seat 2 before the hit of seat 1
      Then the audit finds no breach

    @seat-order @seat-served-out-of-turn
    Scenario: A seat that is served before its turn is a breach
      But the log has the hit of seat 2 before the hit of seat 1
      And the log has the 6H before the hit of seat 1
      Then the audit finds cards out of order

  Rule: A house that deals from the highest seat is held to that order

    Background:
      Given the house sets seat_order to descending
      And seat 1 stakes 10 and is dealt TS 9S
      And seat 2 stakes 10 and is dealt TH 8H
      And the dealer shows 7C over a hidden KC
      When seat 2 stands
      And seat 1 stands

    @deal @seat-order
    Scenario: Seat 2 is dealt first, and that is sound
      Then the audit finds no breach

    @deal @seats-dealt-out-of-order
    Scenario: An opening card to seat 1 ahead of seat 2 is a breach
      But the log has the TS before the TH
      Then the audit finds cards out of order

  Rule: A card comes after the hit that calls for it

    Background:
      Given seat 1 stakes 10 and is dealt T 4
      And the dealer shows 7 over a hidden K
      When seat 1 hits and draws 5
      And seat 1 stands

    @hit @card-before-hit
    Scenario: A card before the hit is a breach
      But the log has the 5 before the hit of seat 1
      Then the audit finds a card before its decision

    @hit
    Scenario: A card with the same time as the hit is sound
      But the log has the 5 at the same time as the hit of seat 1
      Then the audit finds no breach

  Rule: A card comes after the double that calls for it

    Background:
      Given seat 1 stakes 10 and is dealt 6 5
      And the dealer shows 7 over a hidden K
      When seat 1 doubles and draws 9

    @double @card-before-double
    Scenario: A card before the double is a breach
      But the log has the 9 before the double of seat 1
      Then the audit finds a card before its decision

    @double
    Scenario: A card with the same time as the double is sound
      But the log has the 9 at the same time as the double of seat 1
      Then the audit finds no breach

  Rule: The halves of a split get their cards after the split, and in order

    Background:
      Given the setting split_plays is first
      And seat 1 stakes 10 and is dealt 9S 9H
      And the dealer shows 7C over a hidden KC
      When seat 1 splits and draws TD and 8D
      And hand 1 of seat 1 stands
      And hand 2 of seat 1 stands

    @split-hands
    Scenario: The second stake of a split is no late bet
      Then the audit finds no breach

    @split-hands @card-before-split
    Scenario: A card before the split is a breach
      But the log has the TD before the split of seat 1
      Then the audit finds a card before its decision

    @split-hands @seat-order @split-halves-out-of-order
    Scenario: The second half's card ahead of the first half's is a breach
      But the log has the 8D before the TD
      Then the audit finds cards out of order

    @split-hands @seat-order
    Scenario: The cards of both halves with one time are sound
      But the log has the 8D at the same time as the TD
      Then the audit finds no breach

  Rule: Where the second half of a split plays first, the cards still fall on the first half first

    Background:
      Given the house sets split_plays to second
      And the house sets split_deal to both-first
      And seat 1 stakes 10 and is dealt 9S 9H
      And the dealer shows 7C over a hidden KC
      When seat 1 splits and draws TD and 8D
      And hand 1 of seat 1 stands
      And hand 2 of seat 1 stands
      Then hand 1 of seat 1 holds 9H TD

    @split-hands @seat-order
    Scenario: The half that plays last gets its card first, and that is sound
      Then the audit finds no breach

    @split-hands @seat-order @split-halves-out-of-order
    Scenario: A card to the half that plays first, ahead of the other's, is a breach
      But the log has the TD before the 8D
      Then the audit finds cards out of order

  Rule: The dealer's hand waits until the last seat has finished

    Background:
      Given the setting hole_card is not none
      And seat 1 stakes 10 and is dealt T 4
      And the dealer shows 6 over a hidden K
      When seat 1 hits and draws 5
      And seat 1 stands
      Then the dealer draws 2 and stands on 18

    @dealer-turn @hole-card-shown-before-play
    Scenario: The hole card shown before any decision is a breach
      But the log has the reveal before the hit of seat 1
      Then the audit finds the hole card shown too soon

    @dealer-turn @hole-card-shown-early
    Scenario: The hole card shown before the last stand is a breach
      But the log has the reveal before the stand of seat 1
      Then the audit finds the hole card shown too soon

    @dealer-turn
    Scenario: The hole card shown in the instant of the last stand is sound
      But the log has the reveal at the same time as the stand of seat 1
      Then the audit finds no breach

    @dealer-turn @dealer-draws-early
    Scenario: A dealer's draw before the last stand is a breach
      But the log has the 2 before the stand of seat 1
      Then the audit finds a dealer's draw too soon

    @dealer-turn
    Scenario: A dealer's draw in the instant of the last stand is sound
      But the log has the reveal at the same time as the stand of seat 1
      And the log has the 2 at the same time as the stand of seat 1
      Then the audit finds no breach

  Rule: Only a peek that finds blackjack shows the hole card before play

    Background:
      Given the setting peek is ace or ace-and-ten
      And the setting hole_card is not none
      And seat 1 stakes 10 and is dealt T 9

    @dealer-turn @peek
    Scenario: A blackjack is shown with no hand played, and that is sound
      Given the dealer shows A over a hidden K
      When seat 1 takes insurance
      Then the audit finds no breach

    @dealer-turn @peek @hole-card-shown-before-play
    Scenario: A hole card shown at a peek that finds no blackjack is a breach
      Given the dealer shows A over a hidden 7
      When seat 1 declines insurance
      And seat 1 stands
      But the log has the reveal before the stand of seat 1
      Then the audit finds the hole card shown too soon

  Rule: With no hole card, the dealer's second card waits for the seats

    Background:
      Given the house sets hole_card to none
      And seat 1 stakes 10 and is dealt T 9
      And the dealer shows 7 over a hidden K
      When seat 1 stands

    @dealer-turn
    Scenario: A second card after the last stand is sound
      Then the audit finds no breach

    @dealer-turn @dealer-draws-early
    Scenario: A second card before the last stand is a breach
      But the log has the K before the stand of seat 1
      Then the audit finds a dealer's draw too soon
