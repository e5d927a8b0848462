"""The process of one check."""

import sys
from importlib import import_module

from narrator.child import Parent
from narrator.doctor import CHECKS

if __name__ == "__main__":
    with Parent() as doctor:
        check, lang = sys.argv[1:]
        for finding in getattr(import_module(f"narrator.doctor.{CHECKS[check]}"), check)(lang):
            doctor.send(finding)
        doctor.send(None)
