@engine @play @procedure
Feature: The procedure that each house sets

  These prove the audit, and are never played on a table. Houses differ here, so each scenario gives
  the house's own values. The log begins with a new shoe, and with the burn that the house asks for.

  Rule: A new shoe and a new dealer each begin with the house's burn

    Background:
      Given the house sets shuffle to per-shoe
      And the house sets burn_new_shoe to 3
      And the house sets burn_new_dealer to 1
      And seat 1 stakes 10 and is dealt T 9
      And the dealer shows 7 over a hidden K
      And seat 1 stands
      When the next round begins
      And seat 1 stakes 10 and is dealt Q 8
      And the dealer shows 7 over a hidden J
      And seat 1 stands

    @deal
    Scenario: Three cards burned from a new shoe are sound
      But the shoe is changed and 3 cards are burned
      Then the audit finds no breach

    @deal @no-burn-new-shoe
    Scenario: No burn from a new shoe is a breach
      But the shoe is changed and no card is burned
      Then the audit finds a wrong burn for a new shoe

    @deal @extra-burn-new-shoe
    Scenario: A card too many from a new shoe is a breach
      But the shoe is changed and 4 cards are burned
      Then the audit finds a wrong burn for a new shoe

    @deal
    Scenario: One card burned by a new dealer is sound
      But the dealer is changed and 1 card is burned
      Then the audit finds no breach

    @deal @no-burn-new-dealer
    Scenario: No burn by a new dealer is a breach
      But the dealer is changed and no card is burned
      Then the audit finds a wrong burn for a new dealer

    @deal @extra-burn-new-dealer
    Scenario: A card too many by a new dealer is a breach
      But the dealer is changed and 2 cards are burned
      Then the audit finds a wrong burn for a new dealer

    @deal
    Scenario: The shoe's burn alone is sound when the dealer is new too
      But the shoe and the dealer are changed and 3 cards are burned
      Then the audit finds no breach

    @deal
    Scenario: The dealer's burn alone is a breach when the shoe is new too
      But the shoe and the dealer are changed and 1 card is burned
      Then the audit finds a wrong burn for a new shoe

  Rule: A house that sets no burn is held to none

    @deal
    Scenario: Any burn is sound until the house sets one
      Given the house sets burn_new_shoe to unchecked
      And the house sets burn_new_dealer to unchecked
      And seat 1 stakes 10 and is dealt T 9
      And the dealer shows 7 over a hidden K
      And seat 1 stands
      When the next round begins
      And the shoe is changed and 7 cards are burned
      And seat 1 stakes 10 and is dealt Q 8
      And the dealer shows 7 over a hidden J
      And seat 1 stands
      Then the audit finds no breach

  Rule: A round begins with no more of the pack dealt than the house allows

    A quarter of one deck is 13 cards. A burned card counts, so 13 are gone after the two rounds below,
    and 14 if the second has one more.

    Background:
      Given the house sets shuffle to per-shoe
      And the house sets decks to 1
      And the house sets max_penetration to 25
      And the house sets rounds_after_cut_card to unchecked
      And the house sets burn_new_shoe to 1
      And seat 1 stakes 10 and is dealt 2 3
      And the dealer shows 7 over a hidden K
      When seat 1 keeps hitting and draws 4 8
      And seat 1 stands
      And the next round begins
      And seat 1 stakes 10 and is dealt 2 3
      And the dealer shows 7 over a hidden K
      And seat 1 keeps hitting and draws 4 6

    @deal
    Scenario: A round that begins exactly at the limit is sound, however deep it ends
      When seat 1 stands
      And the next round begins
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      Then the audit finds no breach

    @deal @cut-card-left-out
    Scenario: A round that begins one card past the limit is a breach
      When seat 1 hits and draws 5
      And seat 1 stands
      And the next round begins
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      Then the audit finds a round too deep in the shoe

    @deal @cut-card-too-deep
    Scenario: A cut card that has yet to come out does not excuse it
      When seat 1 hits and draws 5
      And seat 1 stands
      And the next round begins
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      And the cut card comes out
      Then the audit finds a round too deep in the shoe

    @deal
    Scenario: The count starts again with a new shoe
      When seat 1 hits and draws 5
      And seat 1 stands
      And the next round begins
      And the shoe is changed and 1 card is burned
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      Then the audit finds no breach

  Rule: The round in which the cut card comes out is the shoe's last

    Background:
      Given the house sets shuffle to per-shoe
      And the house sets rounds_after_cut_card to 0
      And the house sets burn_new_shoe to 1
      And the house sets burn_new_dealer to 1
      And seat 1 stakes 10 and is dealt T 9
      And the dealer shows 7 over a hidden K
      And seat 1 stands
      When the next round begins
      And seat 1 stakes 10 and is dealt Q 8
      And the dealer shows 7 over a hidden J
      And seat 1 stands
      And the cut card comes out

    @deal
    Scenario: Finishing that round and changing the shoe is sound
      When the next round begins
      And the shoe is changed and 1 card is burned
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      Then the audit finds no breach

    @deal @round-after-cut-card
    Scenario: A further round from that shoe is a breach
      When the next round begins
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      Then the audit finds a round too many after the cut card

    @deal @new-dealer-after-cut-card
    Scenario: A new dealer may not go on with that shoe
      When the next round begins
      And the dealer is changed and 1 card is burned
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands
      Then the audit finds a round too many after the cut card

  Rule: A house may allow a round after the cut card

    Background:
      Given the house sets shuffle to per-shoe
      And the house sets rounds_after_cut_card to 1
      And seat 1 stakes 10 and is dealt T 9
      And the dealer shows 7 over a hidden K
      And seat 1 stands
      When the next round begins
      And seat 1 stakes 10 and is dealt Q 8
      And the dealer shows 7 over a hidden J
      And seat 1 stands
      And the cut card comes out
      And the next round begins
      And seat 1 stakes 10 and is dealt Q 9
      And the dealer shows 8 over a hidden J
      And seat 1 stands

    @deal
    Scenario: One further round is sound
      Then the audit finds no breach

    @deal @round-after-cut-card
    Scenario: A second further round is a breach
      When the next round begins
      And seat 1 stakes 10 and is dealt T 8
      And the dealer shows 9 over a hidden K
      And seat 1 stands
      Then the audit finds a round too many after the cut card

  Rule: A player has the house's time for each decision

    Background:
      Given the house sets timeout_decision to stand
      And the house sets decision_seconds to 10
      And seat 1 stakes 10 and is dealt T 2
      And the dealer shows 7 over a hidden K

    @time-out
    Scenario: A time-out after exactly that time is sound
      When seat 1 hits and draws 3
      And seat 1 times out
      But the log has seat 1 timed out after 10 seconds
      Then the audit finds no breach

    @time-out @time-out-too-soon
    Scenario: A time-out a tenth of a second sooner is a breach
      When seat 1 hits and draws 3
      And seat 1 times out
      But the log has seat 1 timed out after 9.9 seconds
      Then the audit finds a time-out too soon

    @time-out @time-out-at-once
    Scenario: A time-out straight after the deal is a breach
      When seat 1 times out
      But the log has seat 1 timed out after 1 second
      Then the audit finds a time-out too soon

    @time-out
    Scenario: A player who decides at once is no breach
      When seat 1 stands
      Then the audit finds no breach
