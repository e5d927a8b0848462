"""The machine's own certificate, made once by the system's `openssl`."""

import secrets
import ssl
import subprocess
import tempfile
from pathlib import Path

from narrator.errors import Worded
from narrator.files import replace_file
from narrator.serving import machine

# A browser lets its user accept an unknown issuer and another name. It does not forgive a wrong key usage, or a
# serial number that it has seen on another certificate of the same issuer.
_SETTINGS = """
[req]
prompt = no
distinguished_name = name
[name]
CN = narrator {serial}
[ca]
default_ca = own
[own]
database = issued
serial = serial
new_certs_dir = .
default_md = sha256
policy = policy
x509_extensions = server
[policy]
commonName = supplied
[server]
basicConstraints = critical, CA:FALSE
keyUsage = critical, digitalSignature
extendedKeyUsage = serverAuth
subjectAltName = DNS:{name}, DNS:localhost, IP:127.0.0.1
"""
# The dates are fixed, since a Pi's clock may be anywhere. Apple limits a certificate to 825 days only if it begins
# after 1 July 2019. Before OpenSSL 3.4, only `ca` takes a first day.
_STEPS = (
    "ecparam -name prime256v1 -genkey -noout -out key",
    "req -config settings -new -key key -out request",
    "ca -config settings -batch -selfsign -keyfile key -in request -notext -out certificate "
    "-startdate 190601000000Z -enddate 491231000000Z",
)


def _made() -> bytes:
    """The key and the certificate, as PEM."""
    serial, name = f"7{secrets.token_hex(8)[1:]}", machine.local_name()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        settings = _SETTINGS.format(serial=serial, name="".join(it for it in name if it.isalnum() or it in ".-"))
        for file, text in {"settings": settings, "issued": "", "serial": f"{serial}\n"}.items():
            (folder / file).write_text(text, encoding="ascii", errors="ignore")
        for step in _STEPS:
            try:
                subprocess.run(["openssl", *step.split()], cwd=folder, capture_output=True, text=True, check=True)
            except FileNotFoundError as error:
                raise Worded("remote.problems.no_openssl") from error
            except subprocess.CalledProcessError as error:
                raise Worded("remote.problems.no_certificate", reason=error.stderr.strip()[-200:]) from error
        return (folder / "key").read_bytes() + (folder / "certificate").read_bytes()


def context(path: Path) -> ssl.SSLContext:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        if not path.exists():
            replace_file(path, _made())
        tls.load_cert_chain(path)
    except ssl.SSLError as error:
        raise Worded("remote.problems.damaged", path=str(path)) from error
    except OSError as error:
        raise Worded("remote.problems.no_certificate", reason=f"{path}: {error.strerror}") from error
    return tls
