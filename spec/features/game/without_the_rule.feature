# A table whose game lacks these need not know the requests, so none is held to them.
@play @engine
Feature: Requests that the rules do not provide for

  @time-out
  Scenario: A time-out is refused where the rules do not say what it decides
    Given the setting timeout_decision is any
    And seat 1 stakes 10 and is dealt T 9
    And the dealer shows 8 over a hidden T
    Then seat 1 tries to time-out and is refused
    When seat 1 stands
    Then seat 1 wins 10

  @even-money
  Scenario: Even money is refused in a game that has none
    Given the setting even_money is false
    And seat 1 stakes 10 and is dealt A K
    And the dealer shows A over a hidden 8
    Then seat 1 tries to even-money and is refused
    When seat 1 declines insurance
    Then seat 1 wins 15
