"""The evening: the game in hand, and all that the menus, the flags and the keys can do with it."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from narrator import folders, hearing, language, records, rulesets
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.game.state import Phase, State
from narrator.host import faults, games, listening
from narrator.host.audio_devices import AudioDevices
from narrator.host.faults import PASSING_SECONDS, Faults
from narrator.host.hosting import Hosting
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language
from narrator.language.cues import Music
from narrator.language.prerender import game_lines, host_lines
from narrator.settings import Settings, Store, setting
from narrator.table.journal import Journal
from narrator.table.table import Table
from narrator.table.view import View


@lru_cache(maxsize=2)
def _spoken_commands(words: Language, players: int) -> tuple[Command, ...]:
    return tuple(dict.fromkeys(words.phrases(players).values()))


@lru_cache(maxsize=2)
def _record(journal: Journal, entries: int) -> records.Record:
    return records.record_of(journal.header, journal.entries[:entries])


class Evening:
    def __init__(self, store: Store, words: Language, rig: AudioDevices, table: Table) -> None:
        self.store, self.audio = store, rig
        self.speech = SpeechQueue(rig)
        self.faults = Faults()
        self.closing = False
        self.is_appliance = False
        """It waits for missing devices, and shutting down powers the machine off."""
        self._left_unsaved: list[Journal] = []
        """Earlier games that the disk has not taken yet."""
        self._words = words
        self._listening: object = None
        self._rendered: object = None
        self.hosting = Hosting(table, words, self.speech, time.monotonic)

    @property
    def table(self) -> Table:
        return self.hosting.table

    @property
    def state(self) -> State:
        return self.table.state

    @property
    def language(self) -> Language:
        return self.hosting.language

    @property
    def in_play(self) -> bool:
        return self.state.phase not in (Phase.SETUP, Phase.OVER)

    def view(self) -> View:
        """The table's view, in which a start after the game is the rematch."""
        view = self.table.view()
        return replace(view, verbs=view.verbs | {Verb.START}) if view.phase is Phase.OVER else view

    def record(self) -> records.Record:
        return _record(self.table.journal, len(self.table.journal.entries))

    def names(self) -> Mapping[int, str]:
        """Names change only with a note, so the record is not made again for every command."""
        journal = self.table.journal
        return _record(journal, next((it.n for it in reversed(journal.entries) if it.note), 0)).names

    def submit(self, command: Command) -> None:
        """From a key, a menu or a flag."""
        if command.verb is not Verb.START or self.state.phase is not Phase.OVER:
            self.hosting.press(command)
        # One press too many on the last step must not close the game's record.
        elif not self.hosting.too_soon(time.monotonic()):
            self.rematch()

    def hear(self, report: hearing.Heard | hearing.Unsure | hearing.NearMiss) -> None:
        match report:
            case _ if self.audio.tap:
                pass  # The sound check has the host say commands.
            case hearing.Heard(Command(Verb.START)) if self.state.phase is Phase.OVER:
                if not self.hosting.too_soon(report.began):
                    self.rematch(start=True)
            case _:
                self.hosting.hear(report)

    def listen(self) -> None:
        """Tell the recogniser what this step allows, when that changes."""
        view = self.view()
        verbs = frozenset() if self.audio.tap else listening.verbs(view, asking=self.hosting.question is not None)
        if self._listening != (wanted := (verbs, self._words, view.players, view.rules.name)):
            self._listening = wanted
            commands = _spoken_commands(self._words, view.players)
            self.audio.listen_for([command for command in commands if listening.fits(command, view, verbs)])

    def pause(self) -> None:
        if self.in_play and not self.table.paused:
            self.submit(Command(Verb.PAUSE))

    def add_note(self, note: records.notes.Note) -> None:
        self.table.journal.add_note(note)

    def seating_note(self) -> records.notes.Note | None:
        now = self.record()
        return records.notes.names(now, now.names, now.sat_out) if now.present else None

    def draw_seats(self, present: Sequence[str]) -> records.Seating:
        seating = records.draw_seats(present, self.state.players)
        self.add_note(records.notes.names(self.record(), seating.names, seating.sat_out))
        return seating

    def seat(self, table: Table) -> None:
        """Put another game in hand. The old one's journal stays on the disk."""
        old = self.table.journal
        if table.journal is not old:
            if old.trouble and self.state.phase is not Phase.SETUP:
                self._left_unsaved.append(old)
            else:
                old.close()
        self.hosting = Hosting(table, self._words, self.speech, time.monotonic)
        self.prepare_lines()

    def reopen(self, path: Path) -> None:
        opened = games.reopen(path)
        self.seat(opened.table)
        if opened.warning:
            self.note_damage(opened.warning)
        self.hosting.greet()

    def new_game(self, rules: Ruleset | None = None, players: int | None = None) -> None:
        """With the same rules, the host's own set of roles carries over."""
        old, unsaved = self.state, self._left_unsaved[-1:]
        unsaved += [self.table.journal] if self.table.journal.trouble and old.phase is not Phase.SETUP else []
        if old.phase is not Phase.SETUP:
            self.speech.say_now([Music(False)])
        self.seat(games.new_table(rules or old.rules, players or old.players, unsaved[-1].path if unsaved else None))
        if old.cast and (self.state.rules.roles.keys(), self.state.players) == (old.rules.roles.keys(), old.players):
            self.table.submit(Command(Verb.SET, words=old.cast))

    def change_rules(self, rules: Ruleset, players: int) -> None:
        """The rules are in a journal's header, so other rules need another journal. Names and roles carry over."""
        old, seated, journal = self.state, self.seating_note(), self.table.journal
        journal.close()
        if journal.path and journal.path.parent == folders.games():
            # It never left set-up, and would leave a gap in the games' numbers.
            with suppress(OSError):
                journal.path.unlink()
        self.new_game(rules, players)
        if players == old.players:
            if seated:
                self.add_note(seated)
            if rules.name == old.rules.name:
                for seat, role in old.roles.items():
                    self.table.submit(Command(Verb.ROLE, (seat,), (role,)))
        if rules.name in rulesets.available():
            plain = rulesets.load(rules.name).options()
            options = {key: value for key, value in rules.options().items() if value != plain.get(key, value)}
            self.change(setting(rules=rules.name, options=options, players=players))

    def rematch(self, *, start: bool = False) -> None:
        """The same rules and the same people, on new seats. With no seats or deal to wait for, `start` begins it."""
        present, had_roles = self.record().present, bool(self.state.roles)
        self.new_game()
        if present:
            self.speech.say(self.draw_seats(present).lines(self.language))
        elif start and not had_roles and self.state.rules.cast.cards_only:
            self.submit(Command(Verb.START))
        else:
            self.speech.say(self.language.aloud("host", "new_game"))

    @property
    def unsaved(self) -> Journal | None:
        """A journal that is in memory only."""
        return next((it for it in (*self._left_unsaved, self.table.journal) if it.trouble), None)

    def save(self) -> None:
        """Offer the disk again the earlier games that it refused. The table's checkpoint sees to its own."""
        for journal in list(self._left_unsaved):
            journal.flush()
            if not journal.trouble:
                journal.close()
                self._left_unsaved.remove(journal)

    def close(self) -> None:
        self.table.checkpoint()
        self.save()
        self.table.journal.close()
        if journal := self.unsaved:
            faults.report(f"the last commands never reached {journal.path} ({journal.trouble}).")

    def change(self, change: Callable[[Settings], Settings]) -> None:
        self.store.change(change)
        if self.store.unsaved:
            self.passing("settings_unsaved", f"The settings are not saved: {self.store.unsaved}")
        self.audio.follow(self._words, self.store.now)

    def speak_in(self, code: str) -> None:
        words = self._words = language.load(code)
        # A voice or a model of the user's own is for the language that it was chosen with.
        voice, model = setting("sound", voice=""), setting("hearing", model="", recogniser="auto")
        self.change(lambda old: setting(language=code)(voice(model(old))))
        self.hosting.language = words.within(self.state.rules.vocabulary)
        self.prepare_lines()
        self.note_voice()

    def prepare_lines(self) -> None:
        rules = self.state.rules
        if self._rendered != (wanted := (self.audio.voice, rules)):
            self._rendered = wanted
            self.audio.voice.prepare([*game_lines(self._words, rules), *host_lines(self._words, rules)])

    def note_voice(self) -> None:
        if self.audio.voice.reason:
            self.passing("no_voice", f"{self.audio.voice.reason}, so espeak-ng speaks.", code=self._words.code)
        if missing := self._words.missing:
            self.passing("lines_missing", f"{len(missing)} lines are in English: see `narrator language check`.")

    def note_damage(self, warning: str) -> None:
        self.faults.raise_("damaged_game", "damaged_game", warning, time.monotonic() + 6 * PASSING_SECONDS, text="")

    def note_problem(self, text: str | Exception) -> None:
        self.passing("problem", str(text), text=faults.worded(text, self.language))

    def passing(self, key: str, detail: str, /, **facts: object) -> None:
        self.faults.raise_(key, key, detail, time.monotonic() + PASSING_SECONDS, **facts)
