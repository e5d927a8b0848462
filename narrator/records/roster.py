"""The club's players. Journals keep names as they were given, and the roster says which of them are one person."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Self

import msgspec

from narrator import folders, schema
from narrator.errors import Problem
from narrator.files import MAX_TOML_BYTES, read_toml, replace_file
from narrator.language import Language
from narrator.records import names

VERSION = 1
MAX_PLAYERS = 5000


class Player(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    guest: bool = False
    also: tuple[str, ...] = ()
    """Nicknames merged into this one."""


class _File(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: int = VERSION
    players: tuple[Player, ...] = ()


def path() -> Path:
    return folders.data() / "players.toml"


class Roster:
    """Changes are in memory until `save`."""

    def __init__(self, players: Iterable[Player] = ()) -> None:
        self._players: dict[str, Player] = {}
        self._by_nickname: dict[str, Player] = {}
        for player in players:
            for nickname in (player.name, *player.also):
                if self.find(names.checked(nickname)):
                    raise Problem(f"{nickname!r} is listed twice.")
            self._put(Player(names.tidy(player.name), player.guest, tuple(map(names.tidy, player.also))))

    @classmethod
    def load(cls) -> Self:
        if not path().exists():
            return cls()
        tables = read_toml(path())
        if tables.get("version", VERSION) != VERSION:
            raise Problem(f"{path()} has version {tables['version']!r}; this narrator reads version {VERSION}.")
        players = schema.convert(tables, _File, path()).players
        try:
            return cls(players)
        except Problem as problem:
            raise Problem(f"{path()}: {problem}") from problem

    def save(self) -> None:
        import tomli_w

        content = tomli_w.dumps({"version": VERSION, "players": msgspec.to_builtins(self.players)}).encode()
        if len(content) > MAX_TOML_BYTES:
            raise Problem(f"The roster would be larger than the limit of {MAX_TOML_BYTES:,} bytes. It is unchanged.")
        replace_file(path(), content)

    @property
    def players(self) -> list[Player]:
        """Members, then guests, each by name."""
        return sorted(self._players.values(), key=lambda player: (player.guest, names.key(player.name)))

    def names(self) -> list[str]:
        return [player.name for player in self.players]

    def find(self, nickname: str) -> Player | None:
        return self._by_nickname.get(names.key(nickname))

    def player(self, nickname: str) -> Player:
        """A name that is not on the roster stands for itself."""
        return self.find(nickname) or Player(nickname)

    def add(self, nickname: str, *, guest: bool | None = None) -> Player:
        """A player who is already listed stays, and becomes a guest or a member if `guest` says so."""
        known = self.find(nickname)
        if not known and len(self._players) >= MAX_PLAYERS:
            raise Problem(f"The roster is at its limit of {MAX_PLAYERS:,} players.")
        player = known or Player(names.checked(nickname))
        return self._put(player if guest is None else msgspec.structs.replace(player, guest=guest))

    def add_guest(self, language: Language) -> Player:
        """For a pad with no letters. A number is never used twice, since the next guest is someone else."""
        numbered = (language.text("pages.roster.numbered_guest", number=number) for number in count(1))
        return self.add(next(name for name in numbered if not self.find(name)), guest=True)

    def merge(self, nickname: str, into: str) -> Player:
        """The games of `nickname` count for `into` from now on. With a new `into`, this renames."""
        old, kept = self.player(names.checked(nickname)), self.find(into) or Player(names.checked(into))
        if kept == old:
            kept = Player(names.checked(into), old.guest)
        self._drop(old)
        others = {names.key(other): other for other in (*kept.also, old.name, *old.also)}
        others.pop(names.key(kept.name), None)
        return self._put(Player(kept.name, kept.guest, tuple(others.values())))

    def remove(self, nickname: str) -> None:
        """Past games keep the name. Removing a merged nickname undoes that merge."""
        player = self.find(nickname)
        if not player:
            raise Problem(f"{nickname!r:.60} is not on the roster.")
        self._drop(player)
        if names.key(nickname) != names.key(player.name):
            others = tuple(other for other in player.also if names.key(other) != names.key(nickname))
            self._put(msgspec.structs.replace(player, also=others))

    def _put(self, player: Player) -> Player:
        self._players[names.key(player.name)] = player
        self._by_nickname.update(dict.fromkeys(map(names.key, (player.name, *player.also)), player))
        return player

    def _drop(self, player: Player) -> None:
        self._players.pop(names.key(player.name), None)
        for nickname in (player.name, *player.also):
            self._by_nickname.pop(names.key(nickname), None)
