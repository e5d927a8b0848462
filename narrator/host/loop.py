"""The one loop that owns the state. Devices and other threads reach it only through the audio devices' queue."""

import queue
import time
from collections import deque
from collections.abc import Callable

from narrator import folders, hearing
from narrator.errors import Problem
from narrator.game.commands import VERBS
from narrator.game.state import FLOOR
from narrator.hearing.learned.plan import in_use
from narrator.host import errands, faults, games
from narrator.host.audio_devices import Report
from narrator.host.device import Device
from narrator.host.evening import Evening
from narrator.host.following import Following
from narrator.host.lesson_offer import LessonOffer
from narrator.host.prompts import Prompts
from narrator.keypad.pad import Pad
from narrator.language.cues import Music
from narrator.screen.inputs import Input, Release
from narrator.sound.reports import Finished, MicrophoneStatus, Notice, SpeakerStatus, Speaking

POLL_SECONDS = 0.015
FRAME_SECONDS = 0.1
SAVE_SECONDS = 2
_BUGS_IN_A_ROW = 5
_BUG_SECONDS = 10


class Loop:
    def __init__(self, evening: Evening, pad: Pad) -> None:
        self.evening, self.pad = evening, pad
        evening.has_screen = pad.has_screen
        self.device = Device(evening, has_screen=pad.has_screen)
        """The table's own."""
        self.menu = self.device.menu
        self.on_ready: Callable[[], None] = lambda: None
        self.watchers: list[Callable[[], None]] = [Following(evening)]
        """Each is called ten times a second, and after every change."""
        self.ready = False
        self._prompts, self._lessons = Prompts(evening), LessonOffer(evening)
        self._remotes: list[Device] = []
        self._keys: deque[Input] = deque()
        self._calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._hearing: hearing.Status | None = None
        self._vocabulary_for: tuple[str, int] | None = None
        self._bugs: deque[float] = deque(maxlen=_BUGS_IN_A_ROW)
        self._frame_due = self._save_due = 0.0

    def soon(self, call: Callable[[], object]) -> None:
        """From any thread: the loop's next turn calls it."""
        self._calls.put(call)

    def attach(self) -> Device:
        self._remotes.append(Device(self.evening, is_remote=True))
        self.evening.has_screen = True
        return self._remotes[-1]

    def detach(self, device: Device) -> None:
        device.give(Release())
        device.menu.close()
        self._remotes.remove(device)
        self.evening.has_screen = self.pad.has_screen or bool(self._remotes)

    def run(self, *, greets: bool = True) -> None:
        if greets:
            self.evening.hosting.greet()
        self.evening.prepare_lines()
        self.evening.note_voice()
        while not self.evening.closing:
            try:
                self.turn()
            except Problem as problem:
                if not self.ready:
                    raise
                self.evening.note_problem(problem)
            except Exception as error:
                self._recover(error)

    def _next_report(self) -> Report | None:
        due = self.evening.hosting.next_due()
        wait = POLL_SECONDS if due is None else min(POLL_SECONDS, max(0, due - time.monotonic()))
        try:
            return self.evening.audio.inbox.get(timeout=wait)
        except queue.Empty:
            return None

    def turn(self) -> None:
        evening, report = self.evening, self._next_report()
        self._keys.extend(self.pad.read(time.monotonic()))
        step, calls, keys = evening.table.step, self._calls.qsize(), bool(self._keys)
        try:
            # First: these keys went down in the step that the report or a timer may be about to end.
            while self._keys:
                self.device.give(self._keys.popleft())
        finally:
            self._take(report)
        for _ in range(calls):
            self._calls.get()()
        now = time.monotonic()
        evening.speech.tick(now)
        evening.hosting.tick()
        for device in (self.device, *self._remotes):
            device.menu.tick(now)
        evening.keep()
        if report or keys or calls or step != evening.table.step or now >= self._frame_due:
            self._frame_due = now + FRAME_SECONDS
            self._watch(now)
            self._prompt(now, is_host_busy=keys or isinstance(report, hearing.Heard))
            self._show()

    def _prompt(self, now: float, *, is_host_busy: bool) -> None:
        evening = self.evening
        has_menu = any(device.menu.is_open for device in (self.device, *self._remotes))
        listens = self.ready and all(evening.working.values()) and not evening.is_deaf
        is_quiet = listens and not (is_host_busy or has_menu or evening.speech.busy)
        evening.speech.say(self._prompts.due(now, is_quiet=is_quiet))

    def _show(self) -> None:
        if self.pad.has_screen:
            self.pad.show(self.device.screen())
        for device in self._remotes if self.pad.has_screen else (self.device, *self._remotes):
            device.follow()
        for watcher in self.watchers:
            watcher()

    def _take(self, report: Report | None) -> None:
        evening = self.evening
        match report:
            case Speaking() | Finished():
                evening.speech.take(report)
            case hearing.Heard() | hearing.Unsure() | hearing.NearMiss():
                errands.carry_out(evening.hear(report).command, evening, self.menu)
            case hearing.Untaught():
                self._lessons.missed()
            case hearing.Status():
                self._recogniser_changed(report)
            case SpeakerStatus():
                self._speaker_changed(report)
            case MicrophoneStatus(ok, reason):
                self._device_changed("microphone", ok, f"{reason}. The keypad still works.")
            case Notice():
                evening.note_problem(report.problem or report.text)

    def _device_changed(self, device: str, ok: bool, reason: str) -> None:
        self.evening.working[device] = ok
        if not ok:
            self.evening.faults.raise_(device, f"no_{device}", reason)
        elif device in self.evening.faults:
            self.evening.faults.clear(device)
            faults.report(f"the {device} is back.")

    def _speaker_changed(self, status: SpeakerStatus) -> None:
        was_working = self.evening.working.get("speaker")
        self._device_changed("speaker", status.ok, status.reason)
        if status.ok and was_working and self.evening.speech.music_on:
            # Another device has been chosen, and it opens in silence.
            self.evening.speech.say([Music(True)])
        elif was_working and not status.ok and self.evening.in_play:
            self.evening.hosting.lose_speaker()
        elif status.ok and was_working is False:
            if self.evening.in_play:
                self.evening.hosting.regain_speaker()
            elif not self.menu.is_open:
                self.evening.hosting.greet()

    def _recogniser_changed(self, status: hearing.Status) -> None:
        evening, code = self.evening, self.evening.language.code
        self.evening.working["recogniser"] = status.ready
        evening.faults.clear("recogniser")
        if status.cause in ("no_lesson", "damaged_lesson"):
            text = evening.language.text(f"lesson.{status.cause}", name=evening.store.now.hearing.host)
            evening.faults.raise_("recogniser", "problem", status.problem or "", text=text)
        elif not status.ready:
            key = status.cause if evening.language.has(f"host.faults.{status.cause}") else "damaged_model"
            evening.faults.raise_("recogniser", key, status.problem or "", code=code)
        elif status.problem:
            evening.note_problem(status.problem)
        self._lessons.hearing_changed(status)
        self._hearing, self._vocabulary_for = status, None

    def _warn_of_unheard(self) -> None:
        """Of the commands that the recogniser cannot hear, those that this game has a use for."""
        evening, status = self.evening, self._hearing
        rules, players = evening.state.rules, evening.state.players
        if not status or self._vocabulary_for == (rules.name, players):
            return
        self._vocabulary_for = rules.name, players
        evening.faults.clear("unspeakable")
        needed = (it for it in status.missing if VERBS[it.verb].lesson == 1)
        commands = (it for it in needed if in_use(it, rules) and max(it.numbers, default=0) <= players)
        lost = [*(str(seat) for seat in status.missing_seats if seat <= players), *dict.fromkeys(map(str, commands))]
        if lost:
            some = ", ".join(lost[:6]) + "…" * (len(lost) > 6)
            evening.passing("unspeakable", f"the recogniser cannot hear these, so use the keypad: {some}", text=some)

    def _watch(self, now: float) -> None:
        evening = self.evening
        evening.listen()
        self._warn_of_unheard()
        owes_news = evening.hosting.owes_news and evening.working.get("speaker", False)
        evening.display.show(
            evening.table, evening.language, owes_news=owes_news, time_is_up=evening.hosting.holds_speech
        )
        if now >= self._save_due:
            self._save_due = now + SAVE_SECONDS
            evening.save()
        if journal := evening.unsaved:
            evening.faults.raise_("journal", "not_saved", f"{journal.path} is not saved ({journal.trouble}).")
        else:
            evening.faults.clear("journal")
            evening.faults.clear("no_quit")
        if not evening.hosting.asleep and (missing := evening.table.host_view().missing_roles):
            evening.faults.raise_("roles", "roles_incomplete", roles=missing)
        else:
            evening.faults.clear("roles")
        if evening.in_play and not evening.table.paused:
            evening.faults.clear("rebuilt")
        if self.pad.problem and "pad" not in evening.faults:
            text = evening.language.text(self.pad.problem)
            evening.faults.raise_("pad", "problem", text, text=text)
        elif not self.pad.problem:
            evening.faults.clear("pad")
        if not self.ready and len(self.evening.working) == 3 and not evening.speech.busy:
            self._become_ready()
        may_speak = evening.table.paused or not (evening.hosting.asleep or evening.state.phase in FLOOR)
        if self.ready and may_speak and not (self.pad.has_screen or evening.speech.busy or evening.audio.tap):
            evening.speech.say(evening.faults.to_tell(evening.language))

    def _become_ready(self) -> None:
        working, status = self.evening.working, self._hearing
        if not (working["speaker"] or working["microphone"] or self.pad.has_screen or self.evening.is_appliance):
            raise Problem("There is no speaker, microphone or screen. Try `narrator doctor`, or `narrator console`.")
        self.ready = True
        hears = f"listening with {status.recogniser}" if working["microphone"] and status and status.ready else None
        speaks = f"speaking with {self.evening.audio.voice.name}" if working["speaker"] else "no speaker"
        path = self.evening.table.journal.path
        journal = f" Journal: {path}" if path and path.parent != folders.prepared() else ""
        print(f"Ready: {speaks}; {hears or 'keypad only'}.{journal}", flush=True)
        self.on_ready()

    def _recover(self, error: Exception) -> None:
        evening, now = self.evening, time.monotonic()
        faults.report_bug(error)
        self._bugs.append(now)
        if len(self._bugs) == _BUGS_IN_A_ROW and now - self._bugs[0] < _BUG_SECONDS:
            raise Problem("The same bug keeps coming back. Start the narrator again: the game is kept.") from None
        try:
            for device in (self.device, *self._remotes):
                device.menu.close()
            # What is still being said is in the journal, so it stays true and is not cut.
            evening.seat(games.live_table(evening.table.journal))
            evening.passing("rebuilt", "")
            evening.hosting.greet()
        except Exception as second:
            # A traceback would print the text of both exceptions.
            faults.report_bug(second)
            raise Problem("The game could not be rebuilt. Start the narrator again: its journal is kept.") from None
