"""Finding the processes that a test has started."""

import contextlib

import psutil


def children(module, parent=None):
    found = []
    for child in psutil.Process(parent).children():
        with contextlib.suppress(psutil.NoSuchProcess):
            if f"narrator.sound.{module}" in child.cmdline():
                found.append(child)
    return found


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
