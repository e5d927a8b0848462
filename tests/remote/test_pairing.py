"""Codes, tokens and the certificate."""

import shutil
import ssl
import subprocess
from pathlib import Path

import pytest

from narrator.errors import Worded
from narrator.remote import certificate, pairing
from narrator.remote.pairing import Pairing
from narrator.table.timer import VirtualClock

ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36"


@pytest.fixture
def clock():
    return VirtualClock()


@pytest.fixture
def door(tmp_path, clock):
    return Pairing(tmp_path / "devices.json", clock)


def test_a_token_counts_once_its_code_is_typed_and_only_its_hash_is_stored(door, tmp_path):
    token, code = door.ask("chosen by the browser", "phone", ANDROID)
    assert door.ask(token, "phone", ANDROID) == (token, code) and not door.device_of(token)
    door.admit(code)
    path = tmp_path / "devices.json"
    assert Pairing(path).device_of(token) and not door.device_of("chosen by the browser")
    assert token not in path.read_text() and path.stat().st_mode & 0o077 == 0
    assert [it.kind for it in door.devices()] == ["Android"]
    with pytest.raises(Worded, match="No device is waiting"):
        door.admit(code)


def test_a_code_lapses_after_two_minutes_and_is_not_given_to_the_next_who_asks(door, clock, monkeypatch):
    draws = iter([7, 7, 8])
    monkeypatch.setattr(pairing.secrets, "randbelow", lambda _: next(draws))
    _, code = door.ask("", "phone", "")
    clock.now += 120
    assert (code, door.ask("", "stranger", "")[1]) == ("1007", "1008")
    with pytest.raises(Worded):
        door.admit(code)


def test_one_address_cannot_take_every_waiting_place_or_push_out_a_code(door):
    token, code = door.ask("", "host", "")
    assert sum(bool(door.ask("", "stranger", "")) for _ in range(100)) == pairing.MAX_WAITING_AT_AN_ADDRESS
    others = [door.ask("", f"stranger {number}", "") for number in range(100)]
    assert len({it[1] for it in others if it}) == pairing.MAX_WAITING - pairing.MAX_WAITING_AT_AN_ADDRESS - 1
    door.admit(code)
    assert door.device_of(token)


def test_one_device_or_all_can_be_forgotten(door):
    asked = [door.ask("", "phone", "") for _ in range(3)]
    for _, code in asked:
        door.admit(code)
    door.forget(door.device_of(asked[1][0]))
    assert [bool(door.device_of(token)) for token, _ in asked] == [True, False, True]
    door.forget()
    assert not door.devices()


def test_the_first_version_of_the_list_still_opens():
    assert Pairing(Path(__file__).with_name("devices-v1.json")).device_of("otter")


@pytest.mark.parametrize("content", ["", "{", '{"version": 2, "devices": []}'])
def test_a_damaged_or_newer_list_lets_nobody_in_and_is_not_overwritten(door, tmp_path, content):
    (tmp_path / "devices.json").write_text(content)
    token, code = door.ask("", "phone", "")
    with pytest.raises(Worded, match=r"devices\.json.*damaged"):
        door.admit(code)
    assert not door.device_of(token) and (tmp_path / "devices.json").read_text() == content


def test_the_certificate_is_private_made_once_and_has_what_browsers_ask_for(tmp_path):
    path, other = tmp_path / "certificate.pem", tmp_path / "other.pem"
    assert certificate.context(path).minimum_version == ssl.TLSVersion.TLSv1_2
    made = path.read_bytes()
    certificate.context(path)
    certificate.context(other)
    assert path.read_bytes() == made and path.stat().st_mode & 0o077 == 0

    def read(path, what):
        return subprocess.check_output(["openssl", "x509", "-noout", what, "-in", path], text=True)

    text = read(path, "-text")
    wanted = ["Version: 3", "ecdsa-with-SHA256", "P-256", "CA:FALSE", "Digital Signature", "TLS Web Server Auth"]
    wanted += [".local, DNS:localhost", "Jun  1 00:00:00 2019", "Dec 31 00:00:00 2049"]
    assert [it for it in wanted if it not in text] == []
    assert read(path, "-serial") != read(other, "-serial")


def test_a_damaged_certificate_or_a_missing_openssl_is_named(tmp_path, monkeypatch):
    (path := tmp_path / "certificate.pem").write_text("cut short")
    with pytest.raises(Worded, match=r"certificate\.pem.*Delete it"):
        certificate.context(path)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not shutil.which("openssl")
    with pytest.raises(Worded, match="needs the program openssl"):
        certificate.context(tmp_path / "new.pem")
