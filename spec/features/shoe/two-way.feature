@shoe
Feature: A shoe that is answered or polled

  @SHOE-11
  Scenario: A lost acknowledgement loses no card
    The shoe may send the message once more, or go on to the next.

    Given the protocol has acknowledgements
    When the operator draws 7H 2C KD while the first acknowledgement is lost
    Then the shoe reports exactly what was drawn
    And the line is clean

  @SHOE-12
  Scenario: A refused message is sent again
    The host throws the first message away, as it would one with a bad checksum.

    Given the protocol asks for a message again
    When the operator draws 4S QH 9D while the host refuses the first message
    Then the shoe reports exactly what was drawn
    And the line is clean

  @SHOE-13
  Scenario: A card waits for the next poll
    One card, since a shoe need hold no more.

    Given the protocol polls
    When the operator draws JC while the host misses its polls
    And the operator draws 3H 8D
    Then the shoe reports exactly what was drawn
    And the line is clean
