"""The evening: the game in hand, and all that the menus, the flags and the keys can do with it."""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from narrator import folders, hearing, records, rulesets, tournament
from narrator.errors import Worded
from narrator.game.commands import Command, Verb
from narrator.game.events import Refused
from narrator.game.ruleset import Ruleset
from narrator.game.state import FLOOR, Phase
from narrator.host import faults, games
from narrator.host.audio_devices import AudioDevices
from narrator.host.deal import Deal
from narrator.host.equipment import Equipment
from narrator.host.game_end import HandIn
from narrator.host.game_files import GameFiles
from narrator.host.hosting import Hosting
from narrator.language import Language
from narrator.language.cues import Cue, Music
from narrator.screen.dealing import Passed, Round, round_at
from narrator.settings import Store, setting
from narrator.table import entries
from narrator.table.door import TYPED, Sender
from narrator.table.journal import Journal, new_header
from narrator.table.outcome import Outcome
from narrator.table.table import Table

if TYPE_CHECKING:
    from narrator.host.menus.navigator import Navigator, Row

_FIRST_WITH_LANGUAGE = 3
"""The version of the journal."""


@lru_cache(maxsize=8)
def _spoken_commands(words: Language, players: int) -> tuple[Command, ...]:
    return tuple(dict.fromkeys(words.phrases(players).values()))


@lru_cache(maxsize=2)
def _record(journal: Journal, length: int) -> records.Record:
    return records.record_of(journal.header, journal.entries[:length])


def _is_deal(outcome: Outcome) -> bool:
    return outcome.command is not None and outcome.command.verb is Verb.DEAL


class Evening(Equipment):
    def __init__(self, store: Store, words: Language, audio: AudioDevices, table: Table) -> None:
        super().__init__(store, words, audio, table)
        self.closing = False
        self._files = GameFiles()
        self.hand_in = HandIn(self.note_problem)
        self._kept: tuple[Journal, int] | None = None
        self._listening: object = None
        self._deal = Deal(self.speech)
        self.games_ended = 0
        self.offer: Callable[[Navigator], Row] | None = None
        """Something worth doing between games: the menu's first row, with a button and its note on the screen."""
        self.named_roles: dict[int, str] = {}
        """Those that the host has named after a game with cards only."""
        self.hosting.before_start = partial(self._unrated_lines, "unrated_before")

    def offered(self, menu: "Navigator") -> list["Row"]:
        """The offer is a lesson, which cannot be taken without a microphone."""
        return [self.offer(menu)] if self.offer and not self.in_play and self.working.get("microphone") else []

    @property
    def in_play(self) -> bool:
        return self.state.phase not in (Phase.SETUP, Phase.OVER)

    def record(self) -> records.Record:
        return _record(self.table.journal, len(self.table.journal.entries))

    def names(self) -> Mapping[int, str]:
        """Names change only with a note, so the record is not made again for every command."""
        journal = self.table.journal
        return _record(journal, next((it.n for it in reversed(journal.entries) if it.note), 0)).names

    @property
    def round(self) -> Round | None:
        return round_at(self.table) if self.has_screen else None

    def pass_keypad(self, passed: Passed) -> None:
        self._deal.pass_on(self.hosting, passed)
        self.keep()

    def _unrated_lines(self, key: str) -> Sequence[Cue]:
        return [] if self.names() or self.state.no_host else self.language.aloud("host", f"voice.{key}")

    def submit(self, command: Command, sender: Sender = TYPED, *, blind: bool = False) -> Outcome:
        """From a key or a remote; or on the narrator's own account, for a menu or a flag."""
        if self.round and command.verb not in (Verb.DEAL, Verb.CONFIRM):
            return Outcome(refusal=Refused("dealing"))
        was_passed, outcome = self.round, self.hosting.submit(command, sender, blind=blind)
        if _is_deal(outcome) and self.state.no_host:
            self._deal.call_next_player(self.hosting)
        elif _is_deal(outcome) and was_passed:
            self._deal.tell_cancelled(self.hosting)
        self.keep()
        return outcome

    def hear(self, report: hearing.Heard | hearing.Unsure | hearing.NearMiss) -> Outcome:
        outcome = Outcome() if self.is_deaf else self.hosting.hear(report)
        if _is_deal(outcome):
            self._deal.call_next_player(self.hosting)
        self.keep()
        return outcome

    @property
    def takes_voice(self) -> bool:
        """With no host nobody wears the headset, so a command needs the wake word or the talk key."""
        settings = self.store.now.hearing
        return not self.state.no_host or settings.wake_word or settings.push_to_talk

    @property
    def is_deaf(self) -> bool:
        """The sound check has the host say commands. A phrase must not take the keypad from a player."""
        return bool(self.audio.tap or self.round or not self.takes_voice)

    def listen(self) -> None:
        """Tell the recogniser what this step allows, when that changes."""
        view = self.hosting.view()
        self.audio.ear.speaking(view.seat if view.seat and view.phase in FLOOR else 0)
        # With no screen nobody could see the roles that were dealt.
        verbs = frozenset() if self.is_deaf else view.spoken if self.has_screen else view.spoken - {Verb.DEAL}
        if self._listening != (wanted := (verbs, self._words, view.players, view.rules.name)):
            self._listening = wanted
            commands = _spoken_commands(self._words, view.players)
            self.audio.listen_for([command for command in commands if command.verb in verbs and view.hears(command)])

    def keep(self) -> None:
        """Store what follows from the journal's latest entries."""
        journal = self.table.journal
        if self.state.phase is not Phase.OVER and journal.header.version >= _FIRST_WITH_LANGUAGE:
            journal.set_language(self.language.code)
        if self._kept != (journal, len(journal.entries)):
            has_just_ended = self._kept and self._kept[0] is journal and self.state.phase is Phase.OVER
            if has_just_ended and self.record().ended is None:
                journal.add_note(records.notes.ended())
                self.games_ended += 1
                self.speech.say(self._unrated_lines("unrated_after"))
            self._kept = journal, len(journal.entries)
            self._files.keep(self.table)
            self._deal.watch(self.hosting)
            self.hand_in.changed(self.table)
        self.hand_in.tick(self.table, is_announced=not (self.working.get("speaker") and self.hosting.owes_news))
        for began in self.hosting.stood():
            self.audio.ear.stood(began)
        if journal.notice:
            self.note_problem(journal.notice)
            journal.notice = None

    def pause(self) -> None:
        if self.in_play and not self.table.paused:
            self.submit(Command(Verb.PAUSE))

    def add_note(self, note: records.notes.Note) -> None:
        self.table.journal.add_note(note)
        self.keep()

    def draw_seats(self, present: Sequence[str]) -> records.Seating:
        seating = records.draw_seats(present, self.state.players)
        self.add_note(records.notes.names(self.record(), seating.names, seating.sat_out))
        return seating

    def seat(self, table: Table) -> None:
        """Put another game in hand. The old one's journal stays on the disk."""
        if table.journal is not self.table.journal:
            self.hand_in.now()
            self._files.put_down(self.table)
        self.hosting, self.named_roles = Hosting(table, self._words, self.speech, time.monotonic), {}
        self.hosting.before_start = partial(self._unrated_lines, "unrated_before")
        self.prepare_lines()
        self.keep()

    def reopen(self, path: Path) -> None:
        if not self.has_screen and (contents := entries.read(path)) and contents.header.no_host:
            raise Worded("host.faults.needs_screen")
        opened = games.reopen(path)
        if code := games.other_language(opened.table, self.language):
            self.speak_in(code)
        self.seat(opened.table)
        if opened.warning:
            self.note_damage(opened.problem or opened.warning)
        self.speech.cut()
        self.hosting.greet()

    def new_game(self, rules: Ruleset | None = None, players: int | None = None) -> None:
        """With the same rules, the host's own set of roles carries over."""
        if self.state.phase is not Phase.SETUP:
            self.speech.say_now([Music(False)])
        self.seat(self._next_table(rules or self.state.rules, players or self.state.players))

    def open_fixture(self, fixture: tournament.Fixture) -> None:
        """A tournament's game: the one that was begun already, or else a new one with its seats."""
        path = fixture.unfinished_journal()
        if not path:
            table = games.prepared_table(new_header(fixture.rules, fixture.players))
            for note in fixture.notes:
                table.journal.add_note(note)
            self.seat(table)
        elif path != self.table.journal.path:
            self.reopen(path)
        if self.state.phase is Phase.SETUP:
            self.speech.say_now([Music(False), *fixture.lines(self.language)])

    def _no_host_under(self, rules: Ruleset, no_host: bool | None) -> bool:
        return (self.state.no_host if no_host is None else no_host) and not rules.needs_host

    def _next_table(self, rules: Ruleset, players: int, no_host: bool | None = None) -> Table:
        old = self.state
        table = games.prepared_table(new_header(rules, players, no_host=self._no_host_under(rules, no_host)))
        if old.cast and (rules.roles.keys(), players) == (old.rules.roles.keys(), old.players):
            table.submit(Command(Verb.SET, words=old.cast))
        return table

    def keeps_roles(self, rules: Ruleset, players: int, no_host: bool | None = None) -> bool:
        """Whether the roles outlast this change. A host sees every role, so none passes to or from a game with one."""
        state = self.state
        then = rules.roles.keys(), players, self._no_host_under(rules, no_host)
        return not state.roles or then == (state.rules.roles.keys(), state.players, state.no_host)

    def change_rules(self, rules: Ruleset, players: int, no_host: bool | None = None) -> None:
        """The rules are in a journal's header, so other rules need another journal. Names and roles carry over."""
        old, table = self.table.journal, self._next_table(rules, players, no_host)
        if self.record().present:
            table.journal.add_note(games.reseated(self.record(), table.journal.header))
        for seat, role in self.state.roles.items() if self.keeps_roles(rules, players, no_host) else ():
            table.submit(Command(Verb.ROLE, (seat,), (role,)))
        self.seat(table)
        # Last, so that a power cut leaves one of the two whole.
        if old.path and old.path.parent in (folders.games(), folders.prepared()) and not table.journal.trouble:
            old.discard()
        if rules.name in rulesets.available():
            plain = rulesets.load(rules.name).options()
            options = {key: value for key, value in rules.options().items() if value != plain.get(key, value)}
            size = {"players": players, "short_table": players < rules.cast.full_table}
            self.change(setting(rules=rules.name, options=options, no_host=table.state.no_host, **size))

    def rematch(self, *, start: bool = False) -> None:
        """The same rules and the same people, on new seats. With no seats or deal to wait for, `start` begins it."""
        present, had_roles = self.record().present, bool(self.state.roles)
        if self.record().placing:
            fixture = tournament.next_fixture(self.record())
            if not fixture:
                raise Worded("host.faults.no_next_round")
            return self.open_fixture(fixture)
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
        return next((it for it in (*self._files.refused, self.table.journal) if it.trouble), None)

    def save(self) -> None:
        """Offer the disk again the earlier games that it refused. The table's checkpoint sees to its own."""
        self._files.retry()

    def require_saved(self) -> None:
        self.hand_in.now()
        self.table.checkpoint()
        self.save()
        if self.unsaved:
            raise Worded("host.faults.not_saved")

    def quit(self) -> None:
        self.require_saved()
        self.closing = True

    def close(self) -> None:
        self.display.close()
        self.hand_in.now()
        self.table.checkpoint()
        self._files.put_down(self.table)
        self.save()
        for journal in self._files.refused:
            faults.report(f"the last commands never reached {journal.path} ({journal.trouble}).")
