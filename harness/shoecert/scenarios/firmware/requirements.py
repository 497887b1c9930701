"""What is asked of a shoe's firmware."""

from shoecert.scenarios.scenario import Scenario
from shoecert_drivers.shoes.protocols import ShoeProtocol

ONE_WAY = {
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
TWO_WAY = {
    "SHOE-11": "A lost acknowledgement loses no card and stops nothing.",
    "SHOE-12": "A message that the host refuses is sent again.",
    "SHOE-13": "A card that is drawn between polls waits for the next one.",
}
REQUIREMENTS = ONE_WAY | TWO_WAY


def requirements_of(protocol: ShoeProtocol) -> dict[str, str]:
    return REQUIREMENTS if protocol.host else ONE_WAY


def is_firmware(scenario: Scenario) -> bool:
    return any(tag == "shoe" or tag.startswith("SHOE-") for tag in scenario.tags)
