import json
import shutil

import pytest
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from tests.review.sealed.making import failing_audit, forge

# RFC 8032, section 7.1, test 1.
SECRET = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"
PUBLIC = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"


@pytest.fixture
def key(cli, tmp_path):
    assert cli("keygen", tmp_path / "lab.key").code == 0
    return tmp_path / "lab.key"


@pytest.fixture
def signed(cli, folder, key):
    assert cli("sign", folder, "--key", key).code == 0
    return folder


def test_only_the_signers_key_verifies(cli, signed, key, tmp_path):
    ran = cli("verify", signed, "--key", f"{key}.pub")
    assert ran.code == 0 and "authorship" not in ran.out
    assert "not authorship" in cli("verify", signed).out
    cli("keygen", tmp_path / "other")
    assert cli("verify", signed, "--key", tmp_path / "other.pub").code == 1


def test_a_signature_cannot_be_dropped_moved_or_outlived(cli, signed, key, tmp_path):
    other = failing_audit(tmp_path)
    assert "not signed" in cli("verify", other, "--key", f"{key}.pub").out
    shutil.copy(signed / "signature.json", other)
    forge(signed, "result.json", lambda result: result["findings"][0].update(message="Fine."))
    assert [cli("verify", each).code for each in (other, signed)] == [1, 1]


def test_nothing_is_overwritten_and_nothing_false_is_signed(cli, signed, key):
    before = key.read_bytes(), (signed / "signature.json").read_bytes()
    assert (cli("keygen", key).code, cli("sign", signed, "--key", key).code) == (2, 2)
    assert before == (key.read_bytes(), (signed / "signature.json").read_bytes())
    (signed / "signature.json").unlink()
    forge(signed, "result.json", lambda result: result.update(verdict="PASS"))
    assert cli("sign", signed, "--key", key).code == 1
    assert not (signed / "signature.json").exists()


def test_an_openssh_key_gives_a_plain_signature_of_the_manifest(cli, folder, tmp_path):
    private = ed25519.Ed25519PrivateKey.from_private_bytes(bytes.fromhex(SECRET))
    text = private.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.OpenSSH, forms.NoEncryption())
    (tmp_path / "id").write_bytes(text.decode().replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "id.pub").write_bytes(
        private.public_key().public_bytes(forms.Encoding.OpenSSH, forms.PublicFormat.OpenSSH)
    )
    assert cli("sign", folder, "--key", tmp_path / "id").code == 0
    assert cli("verify", folder, "--key", tmp_path / "id.pub").code == 0
    written = json.loads((folder / "signature.json").read_text())
    assert written["public_key"] == PUBLIC
    assert written["signature"] == private.sign((folder / "manifest.json").read_bytes()).hex()


def test_a_passphrase_is_needed_once_set(cli, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOECERT_PASSPHRASE", "right")
    cli("keygen", tmp_path / "key")
    for word, code in (("", 2), ("wrong", 2), ("right", 0)):
        monkeypatch.setenv("SHOECERT_PASSPHRASE", word)
        ran = cli("sign", folder, "--key", tmp_path / "key")
        assert ran.code == code and ("passphrase" in ran.err) == bool(code)


def test_the_wrong_kind_of_key_cannot_start(cli, folder, key, tmp_path):
    other = ec.generate_private_key(ec.SECP256R1())
    (tmp_path / "ec").write_bytes(
        other.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    )
    for command, file in (
        ("sign", f"{key}.pub"),
        ("sign", tmp_path / "ec"),
        ("verify", key),
        ("verify", folder / "run.json"),
    ):
        assert cli(command, folder, "--key", file).code == 2
