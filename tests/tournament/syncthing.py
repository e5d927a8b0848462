"""Real Syncthing processes that know only each other, on the loopback address."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from xml.etree import ElementTree

from tests.tournament.hall import free_port

ALONE = {
    **dict.fromkeys(("globalAnnounceEnabled", "localAnnounceEnabled", "announceLANAddresses"), "false"),
    **dict.fromkeys(("relaysEnabled", "natEnabled", "crashReportingEnabled", "startBrowser"), "false"),
    **dict.fromkeys(("autoUpgradeIntervalH", "stunKeepaliveStartS"), "0"),
    "urAccepted": "-1",
    "setLowPriority": "false",
    "reconnectionIntervalS": "5",
}


def _configure(config, folder, address, peers):
    root = config.getroot()
    for key, value in {**ALONE, "listenAddress": address}.items():
        root.find(f"options/{key}").text = value
    root.find("gui").set("enabled", "false")
    root.remove(root.find("device"))
    watch = {"fsWatcherEnabled": "true", "fsWatcherDelayS": "1", "rescanIntervalS": "1"}
    shared = ElementTree.SubElement(root, "folder", id="cup", path=str(folder), type="sendreceive", **watch)
    for device, peer in peers.items():
        ElementTree.SubElement(shared, "device", id=device)
        ElementTree.SubElement(ElementTree.SubElement(root, "device", id=device), "address").text = peer


@contextmanager
def kept_in_step(folders, place):
    program = shutil.which("syncthing")
    assert program, "Syncthing is not on the PATH. scripts/test installs it."
    homes = [place / f"syncthing{number}" for number in range(len(folders))]
    for home in homes:
        # This only writes keys and a configuration, so the first start is already offline.
        generate = [program, "generate", "--home", home, "--no-default-folder", "--skip-port-probing"]
        subprocess.run(generate, check=True, capture_output=True)
    configs = [ElementTree.parse(home / "config.xml") for home in homes]
    peers = {config.find("device").get("id"): f"tcp://127.0.0.1:{free_port()}" for config in configs}
    environment = {"PATH": os.environ["PATH"], "HOME": str(place), "STNOUPGRADE": "1", "STMONITORED": "1"}
    with ExitStack() as stack:
        for home, config, folder, address in zip(homes, configs, folders, peers.values(), strict=True):
            (folder / ".stfolder").mkdir(parents=True)
            _configure(config, folder, address, peers)
            config.write(home / "config.xml")
            log = stack.enter_context((home / "log").open("wb"))
            serve = [program, "serve", "--home", home, "--no-browser", "--no-restart", "--no-default-folder"]
            process = stack.enter_context(subprocess.Popen(serve, env=environment, stdout=log, stderr=log))
            stack.callback(process.terminate)
        yield
