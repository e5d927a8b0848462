"""scripts/install-pi, for real but under a prefix. Its downloads go to a mirror that has no voice."""

import configparser
import os
import pty
import re
import shlex
import shutil
import termios
import tomllib

import pytest

from tests.appliance.programs import CHECKOUT, copy_checkout, output, run, until_ready
from tests.install.mirror import MODEL, Mirror, model_zip
from tests.records import club
from tests.sound.pulse import Pulse

UNIT = "etc/systemd/system/narrator.service"
SOCKET = "etc/systemd/system/narrator.socket"


class Pi:
    def __init__(self, folder, mirror):
        self.checkout, self.root = copy_checkout(folder / "club's narrator"), folder / "root"
        self.home, self.command = self.root / "var/lib/narrator", self.root / "usr/local/bin/narrator"
        self.env = {"NARRATOR_MIRROR": mirror.url, "no_proxy": "127.0.0.1", "NARRATOR_DOWNLOADS": ""}
        self.env["PIP_COMPILE"] = "0"  # Compiling every module of every library is a third of the install.

    def install(self, *arguments, **env):
        return run(self.checkout / "scripts/install-pi", *arguments, "--prefix", self.root, env=self.env | env)

    @property
    def data(self):
        files = (path for kind in ("config", "data/games") for path in (self.home / kind).rglob("*"))
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    @property
    def service(self):
        unit = configparser.ConfigParser(interpolation=None)
        unit.read(self.root / UNIT)
        return unit["Service"]


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    mirror = Mirror()
    pi = Pi(tmp_path_factory.mktemp("pi"), mirror)
    pi.first = pi.install("EN")
    assert pi.first.returncode == 0, pi.first.stdout
    club.ruled(folder=pi.home / "data/games").chmod(0o600)
    yield pi
    mirror.stop()


@pytest.mark.devices
def test_a_failed_download_is_told_and_the_stand_in_voice_is_warmed(pi):
    assert "lines are ready in the voice espeak-ng" in pi.first.stdout and "is incomplete" in pi.first.stdout
    assert tomllib.loads((pi.home / "config/settings.toml").read_text())["language"] == "en"
    assert pi.home.stat().st_mode & 0o077 == 0
    assert "Failures: 0" in output(pi.command, "doctor", "settings", "journals", env=pi.env)


@pytest.mark.devices
def test_systemd_accepts_the_unit_and_would_reject_a_slip(pi, tmp_path):
    # It only warns of a line that it ignores.
    def complaints(unit):
        done = run("systemd-analyze", "verify", "--recursive-errors=no", unit)
        return done.returncode, [line for line in done.stdout.splitlines() if "narrator" in line]

    assert complaints(pi.root / UNIT) == (0, [])
    (tmp_path / "narrator.service").write_text((pi.root / UNIT).read_text().replace("=on-failure", "=on-fail"))
    assert complaints(tmp_path / "narrator.service")[1]
    assert (pi.root / "etc/systemd/system/multi-user.target.wants/narrator.service").samefile(pi.root / UNIT)


@pytest.mark.devices
def test_the_units_command_gets_ready_on_the_usb_names_hides_the_keys_and_stops_cleanly(pi):
    keyboard, console = pty.openpty()
    with Pulse() as pulse:
        # Through ~/.asoundrc, as usb-sound gives them.
        names = pi.root / "run/narrator-sound/asoundrc"
        names.parent.mkdir(parents=True)
        names.write_text("pcm.usb-speaker { type pulse }\npcm.usb-microphone { type pulse }\n")
        env = (
            pulse.env
            | pi.env
            | dict((it.split("=") for it in pi.service["Environment"].split()), SDL_KMSDRM_DEVICE_INDEX="99")
        )
        said = until_ready(*shlex.split(pi.service["ExecStart"]), env=env, cwd=pi.home, stdin=console)
    assert "Ready: speaking with espeak-ng; listening with pocketsphinx" in said
    assert not termios.tcgetattr(console)[3] & termios.ECHO
    os.close(keyboard), os.close(console)


@pytest.mark.devices
def test_the_display_opens_one_port_and_leaves_the_service_as_closed_as_it_was(pi):
    service, wanted = (pi.root / UNIT).read_text(), pi.root / f"{UNIT}.wants/narrator.socket"
    assert not (pi.root / SOCKET).exists()
    for arguments, port in ((["--display"], 8080), (["--display", "9000"], 9000)):
        assert pi.install(*arguments).returncode == 0
        assert re.findall(r"(?m)^Listen.*", wanted.read_text()) == [f"ListenStream=0.0.0.0:{port}"]
    verified = run("systemd-analyze", "verify", "--recursive-errors=no", pi.root / SOCKET, pi.root / UNIT)
    assert verified.returncode == 0 and "narrator" not in verified.stdout
    assert (pi.root / UNIT).read_text() == service
    assert (pi.service["RestrictAddressFamilies"], pi.service["IPAddressDeny"]) == ("AF_UNIX AF_NETLINK", "any")
    assert pi.install("--no-display").returncode == 0
    assert not (pi.root / SOCKET).exists() and not wanted.is_symlink()


@pytest.mark.devices
def test_the_remote_has_a_port_of_its_own_which_is_handed_to_the_same_service(pi):
    unit, service = pi.root / f"{UNIT}.wants/narrator-remote.socket", (pi.root / UNIT).read_text()
    assert re.search(r"https://\S+\.local:8443", pi.install("--remote").stdout)
    settings = re.findall(r"(?m)^(?:Listen|Service=).*", unit.read_text())
    assert settings == ["ListenStream=0.0.0.0:8443", "Service=narrator.service"]
    verified = run("systemd-analyze", "verify", "--recursive-errors=no", unit.resolve(), pi.root / UNIT)
    assert verified.returncode == 0 and "narrator" not in verified.stdout
    assert "cannot both" in pi.install("--display", "8443").stdout and not (pi.root / SOCKET).exists()
    assert pi.install("--no-remote").returncode == 0
    assert not unit.is_symlink() and (pi.root / UNIT).read_text() == service


@pytest.mark.devices
def test_the_hotspot_has_a_private_password_of_its_own_which_stays(pi):
    path = pi.root / "etc/NetworkManager/system-connections/narrator-hotspot.nmconnection"

    def password():
        said, profile = pi.install("--hotspot").stdout, configparser.ConfigParser()
        profile.read(path)
        assert (profile["wifi"]["mode"], profile["ipv4"]["method"]) == ("ap", "shared")
        assert profile["wifi"]["ssid"] in said and profile["wifi-security"]["psk"] in said
        assert path.stat().st_mode & 0o777 == 0o600  # NetworkManager ignores any other.
        return profile["wifi-security"]["psk"]

    assert len(first := password()) == 14 and password() == first
    assert pi.install("--no-hotspot").returncode == 0 and not list(path.parent.iterdir())
    assert password() != first


@pytest.mark.devices
def test_an_upgrade_needs_no_network_and_keeps_the_data(pi, tmp_path):
    with (pi.home / "config/settings.toml").open("a") as settings:
        settings.write("music_volume = 30\n")
    before, frame = pi.data, pi.checkout / "narrator/cli/__init__.py"
    frame.write_text(frame.read_text().replace("to start:", "to begin:"))
    (tmp_path / "the model.zip").write_bytes(model_zip())
    pi.install("--display=9000")
    done = pi.install("en", f"--from={tmp_path}/the model.zip", PIP_NO_INDEX="1")
    assert done.returncode == 0, done.stdout
    assert "to begin:" in output(pi.command, "--help") and pi.data == before
    assert len(list(pi.root.glob("opt/narrator/program-*"))) == 1
    assert ":9000" in (pi.root / SOCKET).read_text()
    shutil.rmtree(pi.home / "data/models" / MODEL)


@pytest.mark.devices
@pytest.mark.parametrize(
    ("file", "addition", "message"),
    [
        ("narrator/host/loop.py", "def (", "is broken"),
        ("narrator/host/loop.py", "import absent", "does not start"),
        ("narrator/rulesets/party.toml", "[[[", "cannot"),
        ("requirements.lock", "six==0.0", "pip failed"),
    ],
)
def test_a_failed_upgrade_leaves_the_old_version_working(pi, file, addition, message):
    path, before, version = pi.checkout / file, pi.data, pi.command.resolve()
    whole = path.read_text()
    path.write_text(f"{whole}\n{addition}\n")
    done = pi.install("en", PIP_NO_INDEX="1")
    path.write_text(whole)
    assert done.returncode == 2 and message in done.stdout and "still in place" in done.stdout
    assert pi.command.resolve() == version and pi.data == before
    assert "Heron" in output(pi.command, "ratings")


@pytest.mark.devices
def test_uninstalling_leaves_the_data_alone(pi, tmp_path):
    shutil.copytree(pi.root, tmp_path / "spare", symlinks=True, copy_function=os.link)
    before = pi.data
    for _ in range(2):
        done = pi.install("--uninstall")
        assert done.returncode == 0 and f"kept in {pi.home}" in done.stdout
    left = [path for path in pi.root.rglob("*") if not path.is_dir() and not path.is_relative_to(pi.home)]
    assert not left and pi.data == before
    shutil.rmtree(pi.root)
    (tmp_path / "spare").rename(pi.root)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "name a language"),
        (["en", "--uninstall"], "name a language"),
        (["--display", "--uninstall"], "name a language"),
        (["--display"], "not installed yet"),
        (["en", "--display", "80"], "from 1024 to 65535"),
        (["en", "--display", "8o80"], "from 1024 to 65535"),
        (["en", "--remote=443"], "--remote takes a port"),
        (["en", "--remote", "8080", "--display"], "cannot both have port 8080"),
        (["--hotspot"], "not installed yet"),
        (["en", "de"], "'de' is not understood"),
        (["--form", "x"], "'--form' is not understood"),
        (["en", "--from", "absent.zip"], "no file or folder 'absent.zip'"),
        (["en", "--from"], "no file or folder"),
        (["en", "--prefix", "two words"], "letters, digits"),
    ],
)
def test_bad_arguments_change_nothing(arguments, message, tmp_path):
    done = run(CHECKOUT / "scripts/install-pi", "--prefix", tmp_path / "root", *arguments, cwd=tmp_path)
    assert done.returncode == 2 and message in done.stdout
    assert not list(tmp_path.iterdir())
