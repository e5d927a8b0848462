"""Routes each key and touch to the menu, the deal, the points or the game."""

from narrator.game.commands import Command, Verb
from narrator.screen.dealing import Passed, Round
from narrator.screen.entry import Entry
from narrator.screen.inputs import Input, Key, Letters, MenuKey, Offer, Pick, Press, Quit, Release, Touched, Typed
from narrator.screen.scene import Action, Asked, Awarded, Declined, Page, Paired, Scene, Talk
from narrator.screen.scoring import Scoring
from narrator.screen.spelling import Spelling

CODE_DIGITS = 4
_MENU_KEYS = {
    **dict.fromkeys((Key.EIGHT, Key.UP, Key.PAGE_UP), MenuKey.UP),
    **dict.fromkeys((Key.TWO, Key.DOWN, Key.PAGE_DOWN), MenuKey.DOWN),
    **dict.fromkeys((Key.FOUR, Key.LEFT, Key.FOUL), MenuKey.LESS),
    **dict.fromkeys((Key.SIX, Key.RIGHT, Key.NEXT), MenuKey.MORE),
    **dict.fromkeys((Key.FIVE, Key.ENTER, Key.PEDAL), MenuKey.CHOOSE),
    **dict.fromkeys((Key.BACK, Key.ESCAPE, Key.MORE, Key.MENU), MenuKey.BACK),
}
_REMOTE = {Key.PAGE_DOWN: Key.NEXT, Key.PEDAL: Key.NEXT, Key.PAGE_UP: Key.PAUSE}
_TALK_KEYS = (Key.DOT, Key.PAGE_UP, Key.PEDAL)


class Controls:
    def __init__(self, has_screen: bool = True, *, handheld: bool = False) -> None:
        self.handheld = handheld
        """It is carried among the players, and a seat that is touched on it offers what can be done to that seat."""
        self.entry = Entry()
        self.round: Round | None = None
        self.scoring: Scoring | None = None
        self.spelling = Spelling()
        self.peeking: Key | None = None
        """The key that holds the roles on the screen."""
        self.talking: Key | None = None
        self._has_screen = has_screen
        self._down: set[Key] = set()
        self._step = 0
        self._field: str | None = None
        self._digits = ""
        """Those pressed since any other key."""
        self.news: tuple[object, float] = ((), 0.0)
        """The private notes, and since when they have been shown."""

    def follow(self, scene: Scene, now: float) -> list[Action]:
        view, page = scene.view, scene.page
        if scene.secrets != self.news[0]:
            self.news = scene.secrets, now
        is_new_game, self._step = view.step < self._step, view.step
        stored, held = scene.round if self._has_screen else None, self.round
        if page or is_new_game or stored:
            self.entry.clear()
            self.peeking = None
        if page or not scene.results:
            self.scoring = None
        field = page.title if page and page.asks_text else None
        if field != self._field:
            self._field, self.spelling = field, Spelling()
        is_same_player = stored and held and (stored.seat, stored.seen) == (held.seat, held.seen)
        self.round = held if is_same_player else stored
        return self.entry.follow(scene, now)

    def take(self, event: Input, scene: Scene, now: float) -> list[Action]:
        match event:
            case Quit():
                return [event]
            case Release(key):
                return self._release(key)
            case Press(key) if key in self._down:
                return []
            case Press(key):
                self._down.add(key)
                if (paired := self._pairing(key, scene)) is not None:
                    return paired
        if scene.page and not self.round:
            return self._on_page(event, scene, scene.page)
        if scene.question and not self.entry.draft:
            return self._answer(event, scene, scene.question, now)
        if self.round:
            return self._in_round(event.key, self.round, scene) if isinstance(event, Press) else []
        points = self._at_the_end(event, scene)
        return self._at_table(event, scene, now) if points is None else points

    def _answer(self, event: Input, scene: Scene, question: Asked, now: float) -> list[Action]:
        key = _REMOTE.get(event.key, event.key) if isinstance(event, Press) else None
        if isinstance(event, Press) and scene.push_to_talk and event.key in _TALK_KEYS and not self.round:
            return self._at_table(event, scene, now)  # The answer is about to be spoken.
        # In the deal Enter is the players' key. Elsewhere `+` may be pressed once too often, as a last word ends.
        agrees = (Key.NEXT,) if self.round else (Key.ENTER, Key.NEXT) if question.verb is Verb.START else (Key.ENTER,)
        if key in agrees:
            return [Command(Verb.CONFIRM, step=scene.view.step)] if question.may_confirm else []
        if self.round or key in (Key.BACK, Key.ESCAPE):
            return [Declined()]
        return [Declined(), *self._at_table(event, scene, now)]

    def _pairing(self, key: Key, scene: Scene) -> list[Action] | None:
        """None if the key has its usual meaning."""
        digits, self._digits = self._digits, (self._digits + key)[-CODE_DIGITS - 1 :] if key.isdecimal() else ""
        if not scene.pairs or (scene.page and not scene.page.pairs):
            return None
        if key is Key.ENTER and len(digits) == CODE_DIGITS:
            self.entry.clear()
            self.scoring = None
            return [Paired(digits)]
        return [] if scene.page and (key.isdecimal() or digits) else None

    def _release(self, key: Key | None) -> list[Action]:
        self._down = self._down - {key} if key else set()
        self.round = self.round and self.round.released(key)
        if key in (None, self.peeking):
            self.peeking = None
        if self.talking and key in (None, self.talking):
            self.talking = None
            return [Talk(False)]
        return []

    def _at_table(self, event: Input, scene: Scene, now: float) -> list[Action]:
        draft = self.entry.draft
        match event:
            case Pick(number):
                return self.entry.pick(number, scene, now, keeps=self.handheld)
            case MenuKey.FIRST if scene.offer:
                return [event]
            case Offer(verb):
                return self.entry.offer(verb, scene, now)
            case Press(Key.DOT) if draft and draft.task == "more":
                self.entry.clear()
                self.peeking = None if scene.view.no_host else Key.DOT
            case Press(key) if scene.push_to_talk and key in _TALK_KEYS:
                was, self.talking = self.talking, key
                return [] if was else [Talk(True)]
            case Press(Key.ROLES) if scene.view.no_host:
                return [Command(Verb.EXPLAIN, step=scene.view.step)]
            # Not a bare `.`, which a player holds to see their own role.
            case Press(Key.ROLES):
                self.peeking = Key.ROLES
            case Press(key):
                return self.entry.press(_REMOTE.get(key, key), scene, now)
        return []

    def _in_round(self, key: Key, passing: Round, scene: Scene) -> list[Action]:
        if key is Key.MORE and not (passing.held or passing.stopping):
            return [Command(Verb.DEAL, step=scene.view.step)]
        self.round = passing.pressed(key)
        place = Passed(self.round.seat, self.round.seen) if self.round else Passed(None)
        return [] if place == Passed(passing.seat, passing.seen) else [place]

    def _at_the_end(self, event: Input, scene: Scene) -> list[Action] | None:
        """None if the event is not about points. With no screen they are given in the spoken menu."""
        if not (scene.results and self._has_screen) or self.entry.draft:
            return None
        match event:
            # A count that ended the game may be keyed twice.
            case Pick(int(seat)) if not scene.late:
                self.scoring = Scoring.of(seat, scene.results)
            case Press(key) if self.scoring or (key.isdecimal() and not scene.late):
                after = (self.scoring or Scoring()).pressed(key, scene.results)
                self.scoring = None if isinstance(after, Awarded) else after
                return [after] if isinstance(after, Awarded) else []
            case _:
                return None
        return []

    def _on_page(self, event: Input, scene: Scene, page: Page) -> list[Action]:
        if isinstance(event, Touched | MenuKey):
            return [event]
        if not page.asks_text:
            return [_MENU_KEYS[event.key]] if isinstance(event, Press) and event.key in _MENU_KEYS else []
        match event:
            case Typed(text):
                return [Typed(Spelling().typed(text).text)]
            case Letters(text, on_screen):
                self.spelling = self.spelling.tapped(text) if on_screen else self.spelling.typed(text)
            case Press(Key.ENTER):
                text, self.spelling = self.spelling.text.strip(), Spelling()
                return [Typed(text)]
            case Press(key, False) if key in (Key.ESCAPE, Key.MORE) or (key is Key.BACK and not self.spelling.text):
                return [MenuKey.BACK]
            case Press(key, False):
                self.spelling = self.spelling.pressed(key, scene.language)
        return []
