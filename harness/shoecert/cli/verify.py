"""shoecert verify, sign and keygen"""

import getpass
import os
from pathlib import Path
from typing import Annotated

import typer

from shoecert.evidence.folder import check_outside_evidence
from shoecert.evidence.signing import check_unsigned, fingerprint, load_private_key, make_keys, sign
from shoecert.review.verifying import Verification, verify
from shoecert_engine.errors import InputError

from . import options as opt
from . import prompts
from .views.console import badge, bullets, console, say

PASSPHRASE = "SHOECERT_PASSPHRASE"
_COLOURED_AS = {0: "PASS", 1: "FAIL", 3: "INCONCLUSIVE"}


def verify_command(
    folder: opt.Folder,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The public key of whoever should have signed it.")
    ] = None,
    as_json: opt.AsJson = False,
) -> None:
    """Check an evidence folder and recompute its verdict. Exit 0 if it is intact and correct, whatever the verdict."""
    found = verify(folder, key)
    if as_json:
        opt.print_json(found)
    else:
        _show(found, keyed=key is not None)
    raise typer.Exit(found.exit_code)


def sign_command(
    folder: opt.Folder,
    key: Annotated[Path, typer.Option(metavar="FILE", help="Your Ed25519 private key.")],
) -> None:
    """Sign an evidence folder, if it verifies."""
    private = load_private_key(key, _passphrase)
    found = verify(folder)
    # A signature that another signer was still writing is no damage.
    check_unsigned(folder)
    if found.exit_code:
        _show(found, keyed=False)
        opt.tell("Nothing was signed.")
        raise typer.Exit(found.exit_code)
    sign(folder, private)
    signer = fingerprint(private.public_key())
    say(console(), f"Signed {folder}, whose verdict is {found.verdict}, with key {signer}")


def keygen_command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The private key to write. The public one is FILE.pub.")
    ],
) -> None:
    """Make an Ed25519 key pair for signing."""
    check_outside_evidence(file)
    passphrase = os.environ.get(PASSPHRASE, "")
    if not passphrase and prompts.can_ask():
        passphrase = getpass.getpass("Passphrase (Enter for none): ")
        if passphrase and getpass.getpass("Again: ") != passphrase:
            raise InputError("the two passphrases differ: no key was made")
    public, key = make_keys(file, passphrase)
    say(
        console(),
        f"Keep {file} secret. Give {public} to whoever verifies. Its fingerprint is {fingerprint(key)}",
    )


def _passphrase() -> str:
    if not os.environ.get(PASSPHRASE) and not prompts.can_ask():
        raise InputError(f"the key has a passphrase, and there is no terminal to ask on: set {PASSPHRASE}")
    return os.environ.get(PASSPHRASE) or getpass.getpass("Passphrase: ")


def _show(found: Verification, *, keyed: bool) -> None:
    out = console()
    if found.id:
        say(out, f"Run {found.id}, written by shoecert {found.written_by}")
        say(out, f"Manifest SHA-256 {found.manifest_sha256}")
    if found.signed_by:
        say(out, f"Signed with key {found.signed_by}" + ("" if keyed else ", which no --key confirms"))
    bullets(out, "Problems", found.problems, 30)
    bullets(out, "Where this release judges otherwise", found.differences, 30)
    bullets(out, "Not checked", [] if found.problems else found.not_checked)
    endings = {
        0: f"The folder is whole, and its verdict of {found.verdict} follows from its inputs.",
        1: "The folder is not as it was written. Do not rely on it.",
        3: f"The folder is whole. It says {found.verdict}, and this release finds {found.recomputed or 'no verdict'}.",
    }
    out.print()
    say(out, badge(found.outcome, _COLOURED_AS[found.exit_code], endings[found.exit_code]))
