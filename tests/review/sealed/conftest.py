import shutil

import pytest


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    """A failing audit with a shoe, made by this release."""
    from tests.review.sealed.making import failing_audit

    return failing_audit(tmp_path_factory.mktemp("audited"))


@pytest.fixture
def folder(audited, tmp_path):
    return shutil.copytree(audited, tmp_path / "evidence")


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A settled profile, a planned shoe that meets each playing clause, a checklist and a test of the reader."""
    from shoecert.core.profile import setting_line
    from shoecert_engine.cards import DECK
    from tests.review.sealed.making import HARDWARE, dealt, made
    from tests.support import settled

    lab, values = tmp_path_factory.mktemp("lab"), settled().values
    lines = [setting_line(name, value) for name, value in values.items()]
    (lab / "game.toml").write_text("\n".join(['extends = "live"', *lines]))
    game, barcode = ("--profile", lab / "game.toml"), ("--protocol", "barcode", *HARDWARE)
    made(lab / "plan", "plan", *game)
    for name, rounds in (("whole", slice(None)), ("first", slice(10)), ("rest", slice(10, None))):
        log, cards = dealt(settled(), lab / "plan/plan.json", lab / name, rounds)
        feed = "--log", log, "--shoe", cards, *barcode, "--idle", "0.2"
        made(lab / name, "watch", *game, "--plan", lab / "plan", *feed)
    made(lab / "asked", "checklist", *game, answers="y\n" * 99)
    (lab / "deck.txt").write_text("\n".join(DECK) + "\n")
    made(lab / "reader", "shoe", "test", lab / "deck.txt", "--order", lab / "deck.txt", *barcode)
    return lab
