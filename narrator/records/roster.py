"""The club's players. Journals keep names as they were given, and the roster says which of them are one person."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import replace

from narrator import folders, schema
from narrator.errors import Worded
from narrator.files import MAX_TOML_BYTES, read_toml, replace_file
from narrator.language import Language
from narrator.records import names

VERSION = 2
MAX_PLAYERS = 5000


class Player(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    guest: bool = False
    also: tuple[str, ...] = ()
    """Nicknames merged into this one."""


class _File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int = VERSION
    players: tuple[Player, ...] = ()
    former: tuple[Player, ...] = ()
    """New in version 2."""


def path() -> Path:
    return folders.data() / "players.toml"


class Roster:
    """Changes are in memory until `save`."""

    def __init__(self, players: Iterable[Player] = (), former: Iterable[Player] = ()) -> None:
        """`former` players are off the roster. They are remembered so that their past games count as they did."""
        self._listed: dict[str, Player] = {}
        self._former: dict[str, Player] = {}
        self._by_nickname: dict[str, Player] = {}
        for group, given in ((self._listed, players), (self._former, former)):
            for player in given:
                self._take_in(player, group)

    def _take_in(self, player: Player, group: dict[str, Player]) -> None:
        """Version 1 could list O'Possum and O’Possum apart. They are one person, with the nicknames of both."""
        nicknames = [names.checked(nickname) for nickname in (player.name, *player.also)]
        for nickname in list(nicknames):
            if twin := self._known(nickname):
                if nickname.casefold() in map(str.casefold, (twin.name, *twin.also)):
                    raise Worded("files.roster.twice", name=nickname)
                self._drop(twin)
                nicknames, player = [twin.name, *twin.also, *nicknames], twin
        name = nicknames[0]
        others = {names.key(other): other for other in nicknames if not _same(other, name)}
        self._put(Player(name, player.guest, tuple(others.values())), group)

    @classmethod
    def load(cls, file: Path | None = None) -> Self:
        """By default the club's own."""
        if not file and not path().exists():
            return cls()
        file = file or path()
        tables = read_toml(file)
        if (version := tables.get("version", 1)) not in range(1, VERSION + 1):
            raise Worded("files.roster.version", path=str(file), version=f"{version!r:.60}", known=VERSION)
        stored = schema.convert(tables, _File, file)
        try:
            return cls(stored.players, stored.former)
        except Worded as problem:
            raise Worded("files.within", path=str(file), fault=problem) from problem

    def save(self) -> None:
        import tomli_w

        stored = _File(VERSION, tuple(self.players), tuple(self._former.values()))
        content = tomli_w.dumps(msgspec.to_builtins(stored)).encode()
        if len(content) > MAX_TOML_BYTES:
            raise Worded("files.roster.too_large")
        try:
            replace_file(path(), content)
        except OSError as error:
            raise Worded("files.roster.not_saved", path=str(path()), reason=str(error.strerror)) from error

    @property
    def players(self) -> list[Player]:
        """Members, then guests, each by name."""
        return sorted(self._listed.values(), key=lambda player: (player.guest, names.key(player.name)))

    @property
    def everyone(self) -> list[Player]:
        """With those who are off the roster."""
        return [*self.players, *self._former.values()]

    def names(self) -> list[str]:
        return [player.name for player in self.players]

    def find(self, nickname: str) -> Player | None:
        """None for someone who is not on the roster now."""
        return self._listed.get(names.key(self.player(nickname).name))

    def player(self, nickname: str) -> Player:
        """Whom the games of this nickname count for. A name that was never on the roster stands for itself."""
        return self._known(nickname) or Player(nickname)

    def add(self, nickname: str, *, guest: bool | None = None) -> Player:
        """A player who is already listed stays, and becomes a guest or a member if `guest` says so."""
        player = self.player(names.checked(nickname))
        if not self.find(nickname):
            if len(self._listed) >= MAX_PLAYERS:
                raise Worded("files.roster.full")
            if _same(nickname, player.name):
                player = replace(player, name=names.tidy(nickname))
        return self._put(player if guest is None else replace(player, guest=guest), self._listed)

    def add_guest(self, language: Language) -> Player:
        """For a pad with no letters. A number is never used twice, since the next guest is someone else."""
        numbered = (language.text("pages.roster.numbered_guest", number=number) for number in count(1))
        return self.add(next(name for name in numbered if not self._known(name)), guest=True)

    def merge(self, nickname: str, into: str) -> Player:
        """The games of `nickname` count for `into` from now on. With a new `into`, this renames.

        A player's own name takes the nicknames that were merged into it along. One of those nicknames moves alone.
        """
        nickname, into = names.checked(nickname), names.checked(into)
        old, kept = self.player(nickname), self.player(into)
        if _same(nickname, old.name):
            moved = (old.name, *old.also)
            if _same(old.name, kept.name):
                kept = Player(into, old.guest)
            self._drop(old)
        else:
            moved = (self._unmerge(nickname),)
        others = {names.key(other): other for other in (*kept.also, *moved) if not _same(other, kept.name)}
        return self._put(replace(kept, also=tuple(others.values())), self._listed)

    def remove(self, nickname: str) -> None:
        """No past rating changes, unless this is a merged nickname: removing that undoes its merge."""
        player = self.player(nickname)
        if not _same(nickname, player.name):
            player = Player(self._unmerge(nickname))
        elif not self.find(nickname):
            raise Worded("files.roster.not_listed", name=names.tidy(nickname)[: names.MAX_NAME])
        self._put(player, self._former)

    def _known(self, nickname: str) -> Player | None:
        return self._by_nickname.get(names.key(nickname))

    def _unmerge(self, nickname: str) -> str:
        """Take a merged nickname from its player, and return it as it was spelled."""
        player = self.player(nickname)
        others = tuple(other for other in player.also if not _same(other, nickname))
        self._put(replace(player, also=others), self._listed if self.find(nickname) else self._former)
        return next(other for other in player.also if other not in others)

    def _put(self, player: Player, group: dict[str, Player]) -> Player:
        key = names.key(player.name)
        if before := self._listed.get(key) or self._former.get(key):
            self._drop(before)
        group[key] = player
        self._by_nickname.update(dict.fromkeys(map(names.key, (player.name, *player.also)), player))
        return player

    def _drop(self, player: Player) -> None:
        for group in (self._listed, self._former):
            group.pop(names.key(player.name), None)
        for nickname in (player.name, *player.also):
            self._by_nickname.pop(names.key(nickname), None)


def _same(nickname: str, other: str) -> bool:
    return names.key(nickname) == names.key(other)
