"""The evening's journals on the disk: the prepared game, the game in hand, and those that the disk has refused."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import portalocker

from narrator import folders, settings
from narrator.errors import Problem, Worded
from narrator.files import replace_file
from narrator.game.state import Phase
from narrator.host import games
from narrator.table import entries
from narrator.table.journal import Journal, journals_in, new_header
from narrator.table.table import Table


@contextmanager
def only_narrator() -> Iterator[None]:
    """Two narrators would both obey one "start the game". The system ends the lock with its process."""
    with ExitStack() as stack:
        # A disk that takes no lock file takes no game either, and the host is warned of that.
        with suppress(OSError):
            folders.data().mkdir(mode=0o700, parents=True, exist_ok=True)
            file = stack.enter_context((folders.data() / "play.lock").open("ab"))
            try:
                portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
            except portalocker.LockException:
                raise Worded("host.faults.second_narrator") from None
        yield


def _bookmark() -> Path:
    return folders.data() / "in-hand.json"


def _read(path: Path | None) -> entries.Contents | None:
    try:
        return entries.read(path) if path else None
    except Problem:
        return None


def _in_hand() -> Path | None:
    try:
        match json.loads(_bookmark().read_bytes()):
            case {"version": 1, "folder": "games" | "prepared" as folder, "file": str(name)}:
                return folders.data() / str(folder) / Path(name).name
    except (OSError, ValueError):
        pass  # Without it, the games themselves say which is unfinished.
    return None


def _written(path: Path) -> float:
    return path.stat().st_mtime


def prepared() -> list[tuple[Path, entries.Contents]]:
    """The games that were set up and never started, the latest first."""
    paths = sorted(folders.prepared().glob("*.jsonl"), key=_written, reverse=True)
    return [(path, contents) for path in paths if (contents := _read(path))]


def _just_prepared() -> Path | None:
    """One from before the last game is left for the menu: its players may have gone home."""
    since = max(map(_written, journals_in(folders.games())[-1:]), default=0.0)
    return next((path for path, _ in prepared() if _written(path) >= since), None)


def last_finished() -> Path | None:
    latest = next((it for it in journals_in(folders.games())[::-1] if games.has_started(_read(it))), None)
    return latest if (contents := _read(latest)) and games.is_over(contents) else None


def to_resume() -> tuple[Path, entries.Contents] | None:
    """The game that a start opens. A set-up with no names or roles yet does not hide an unfinished game."""
    path = _in_hand()
    contents = _read(path)
    if not (contents and (games.has_begun(contents) or any(entry.note for entry in contents.entries))):
        path = games.unfinished(or_prepared=True) or (path if contents else _just_prepared())
    return (path, contents) if path and (contents := _read(path)) else None


def _is_prepared(journal: Journal) -> bool:
    return journal.path is not None and journal.path.parent == folders.prepared()


def _has_usual_rules(journal: Journal) -> bool:
    with suppress(Problem):
        header, stored = journal.header, settings.load()
        usual = new_header(*games.rules_in(stored), no_host=header.no_host)
        return (usual.rules, usual.players, stored.no_host) == (header.rules, header.players, header.no_host)
    return False


class GameFiles:
    def __init__(self) -> None:
        self.refused: list[Journal] = []
        """Earlier games that the disk has not taken yet."""
        self._marked: Path | None = None

    def keep(self, table: Table) -> None:
        """Number a game once it has started, and note which one is in hand."""
        journal = table.journal
        if _is_prepared(journal) and table.state.phase is not Phase.SETUP:
            journal.move_into(folders.games(), self.refused[-1].path if self.refused else None)
        if (path := journal.path) and path != self._marked and (journal.entries or not _has_usual_rules(journal)):
            self._marked = path
            if path.parent in (folders.games(), folders.prepared()):
                journal.flush()
                mark = {"version": 1, "folder": path.parent.name, "file": path.name}
                with suppress(OSError):
                    replace_file(_bookmark(), json.dumps(mark).encode())

    def put_down(self, table: Table) -> None:
        """Another game takes this one's place, or the narrator quits."""
        journal, phase = table.journal, table.state.phase
        self.keep(table)
        if _is_prepared(journal) and not journal.entries:
            journal.discard()
        elif journal.trouble and phase is not Phase.SETUP:
            self.refused.append(journal)
        else:
            journal.close()
        if phase is Phase.OVER and self._marked == _in_hand():
            with suppress(OSError):
                _bookmark().unlink()
        self._marked = None

    def retry(self) -> None:
        for journal in list(self.refused):
            journal.flush()
            if not journal.trouble:
                journal.close()
                self.refused.remove(journal)
