from importlib import import_module
from operator import attrgetter

import pytest

from narrator import released


@pytest.mark.parametrize(("old", "new"), released.MODULES.items())
def test_a_renamed_module_imports_by_its_released_name(old, new):
    assert import_module(f"narrator.{old}") is import_module(f"narrator.{new}")


@pytest.mark.parametrize(
    ("module", "old"), [(module, old) for module, names in released.NAMES.items() for old in names]
)
def test_a_renamed_name_is_still_there(module, old):
    assert attrgetter(old)(import_module(f"narrator.{module}")) is not None


def test_a_released_import_gives_the_new_class_and_a_wrong_name_still_fails():
    from narrator.host.club import Club

    from narrator.host import evening

    assert Club is evening.Evening
    assert not hasattr(evening, "Clubs")
