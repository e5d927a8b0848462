"""What the loop needs of a screen with keys, and what each viewer is given to see."""

from typing import Protocol

from narrator.game.commands import Command
from narrator.host.evening import Evening
from narrator.keypad.scene import Action, Page, Scene


class FrontEnd(Protocol):
    has_screen: bool

    @property
    def problem(self) -> str | None:
        """A language key."""

    @property
    def asking(self) -> Command | None:
        """The keyed command that awaits its second press."""

    def update(self, scene: Scene) -> list[Action]: ...


def scene_of(club: Evening, page: Page | None, warnings: tuple[str, ...], level: float | None) -> Scene:
    hosting = club.hosting
    return Scene(
        club.language,
        club.view(),
        club.table.host_view(),
        page=page,
        names=club.names(),
        secrets=hosting.secrets,
        refusal=hosting.refusal,
        heard=hosting.last_heard,
        question=hosting.question.phrase if hosting.question else "",
        warnings=warnings,
        level=level,
        push_to_talk=club.store.now.hearing.push_to_talk,
    )
