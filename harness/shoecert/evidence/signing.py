"""An Ed25519 signature over a folder's manifest, and so over every file."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from shoecert_drivers.text import read_text
from shoecert_engine.errors import InputError

from .manifest import FORMAT, MANIFEST, SIGNATURE, Damaged, refuse_later_format

_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_NOT_ED25519 = "is not an Ed25519 {} key in PEM or OpenSSH form: 'shoecert keygen' makes a pair"


def fingerprint(key: Ed25519PublicKey) -> str:
    return hashlib.sha256(key.public_bytes_raw()).hexdigest()


def make_keys(private: Path, passphrase: str) -> tuple[Path, Ed25519PublicKey]:
    public = private.with_name(f"{private.name}.pub")
    for path in (private, public):
        if path.exists():
            raise InputError(f"{path} exists, and a key is never overwritten: name a new file")
    key = Ed25519PrivateKey.generate()
    lock = forms.BestAvailableEncryption(passphrase.encode()) if passphrase else forms.NoEncryption()
    halves = {
        private: key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, lock),
        public: key.public_key().public_bytes(forms.Encoding.PEM, forms.PublicFormat.SubjectPublicKeyInfo),
    }
    made = []
    try:
        for path, text in halves.items():
            with os.fdopen(os.open(path, _NEW_FILE, 0o600 if path == private else 0o644), "wb") as file:
                made.append(path)
                file.write(text)
    except OSError:
        for path in made:
            path.unlink()
        raise
    return public, key.public_key()


def load_private_key(path: Path, passphrase: Callable[[], str]) -> Ed25519PrivateKey:
    text = _key_text(path)
    load = forms.load_ssh_private_key if b"OPENSSH" in text else forms.load_pem_private_key
    locked = False
    try:
        try:
            key: object = load(text, None)
        except TypeError:
            locked, word = True, passphrase().encode()
            key = load(text, word)
    except InputError:
        raise
    except (ValueError, TypeError, UnsupportedAlgorithm) as error:
        if locked:
            raise InputError(f"the key {path} did not open ({error}): check the passphrase") from None
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise InputError(f"{path} {_NOT_ED25519.format('private')}")
    return key


def load_public_key(path: Path) -> Ed25519PublicKey:
    text = _key_text(path)
    if b"PRIVATE KEY" in text:
        raise InputError(f"{path} is a private key: verify with its public half, such as {path.name}.pub")
    try:
        key: object = (forms.load_pem_public_key if b"BEGIN" in text else forms.load_ssh_public_key)(text)
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise InputError(f"{path} {_NOT_ED25519.format('public')}")
    return key


def check_unsigned(folder: Path) -> None:
    if (folder / SIGNATURE).exists():
        raise _signed_already(folder)


def _signed_already(folder: Path) -> InputError:
    return InputError(f"{folder} is signed already, and a signature is never replaced")


def sign(folder: Path, key: Ed25519PrivateKey) -> None:
    signature = key.sign((folder / MANIFEST).read_bytes())
    try:
        with (folder / SIGNATURE).open("xb") as file:
            file.write(_written(key.public_key(), signature))
    except FileExistsError:
        raise _signed_already(folder) from None
    except OSError:
        (folder / SIGNATURE).unlink(missing_ok=True)
        raise


def signer(folder: Path) -> str:
    """The fingerprint of the key that signed the manifest as it now is."""
    written = (folder / SIGNATURE).read_bytes()
    try:
        data = json.loads(written)
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(data["public_key"]))
        signature, version = bytes.fromhex(data["signature"]), data["format"]
    except (ValueError, RecursionError, LookupError, TypeError):
        raise Damaged(f"{SIGNATURE} cannot be read.") from None
    refuse_later_format(version, folder / SIGNATURE)
    if written != _written(key, signature):
        raise Damaged(f"{SIGNATURE} was changed.")
    try:
        key.verify(signature, (folder / MANIFEST).read_bytes())
    except InvalidSignature:
        raise Damaged(
            "The signature does not fit the manifest: the folder was changed after it was signed."
        ) from None
    return fingerprint(key)


def _written(key: Ed25519PublicKey, signature: bytes) -> bytes:
    fields = {"format": FORMAT, "algorithm": "Ed25519", "signs": MANIFEST}
    fields |= {"public_key": key.public_bytes_raw().hex(), "signature": signature.hex()}
    return json.dumps(fields, indent=2).encode() + b"\n"


def _key_text(path: Path) -> bytes:
    lines = read_text(path, "key").strip().splitlines()
    return "".join(f"{line.strip()}\n" for line in lines if line.strip()).encode("ascii", "replace")
