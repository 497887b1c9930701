"""What is asked of a shoe's firmware."""

from shoecert.scenarios.scenario import Scenario

REQUIREMENTS = {
    "SHOE-01": "Each of the 52 faces is read as what it is.",
    "SHOE-02": "Like cards in a row are each reported.",
    "SHOE-03": "Every byte belongs to a whole message.",
    "SHOE-04": "Every checksum is right.",
    "SHOE-05": "Sequence numbers wrap without a gap.",
    "SHOE-06": "An unreadable card raises an alarm and gives no value.",
    "SHOE-07": "Burned cards, and no others, are marked as burned.",
    "SHOE-08": "A power cycle repeats no card, is announced, and reading goes on.",
    "SHOE-09": "Fast draws lose nothing.",
    "SHOE-10": "An idle shoe is silent.",
}


def is_firmware(scenario: Scenario) -> bool:
    return any(tag == "shoe" or tag.startswith("SHOE-") for tag in scenario.tags)
