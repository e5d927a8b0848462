"""The verbs of the evening, which the table has permitted: what is done after a game and between two, by voice."""

from collections import Counter
from typing import Any

from narrator import records, rulesets, tournament
from narrator.errors import Problem, Worded
from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.host import games
from narrator.host.evening import Evening
from narrator.host.menus import main, people
from narrator.host.menus.card_draw import CardDraw
from narrator.host.menus.navigator import Navigator
from narrator.records.ratings import LEADERS
from narrator.settings import setting

VOLUME_STEP = 15
_QUIETEST = 10


def carry_out(command: Command | None, evening: Evening, menu: Navigator) -> None:
    try:
        _carry_out(command, evening, menu)
    except (Problem, OSError) as problem:
        evening.note_problem(problem)
        is_last_round = isinstance(problem, Worded) and problem.key == "host.faults.no_next_round"
        evening.speech.say(evening.language.aloud("host", "faults.no_next_round" if is_last_round else "menu.failed"))


def _carry_out(command: Command | None, evening: Evening, menu: Navigator) -> None:
    state = evening.state
    match command:
        case Command(Verb.WAS, (seat,), (role,)) if role in state.rules.roles:
            _name_role(evening, seat, role)
        case Command(Verb.PLUS | Verb.MINUS as verb, (tenths, seat)):
            points = tenths / 10 if verb is Verb.PLUS else -tenths / 10
            evening.add_note(records.notes.extra_points(evening.record(), seat, points))
            _say(evening, "extra", seat=seat, points=round(evening.record().parts(seat).awarded, 2))
        case Command(Verb.LEADERS) if evening.record().placing:
            evening.hand_in.now()
            evening.speech.say(tournament.leader_lines(evening.language, tournament.leaders(evening.record(), LEADERS)))
        case Command(Verb.LEADERS):
            evening.speech.say(records.leaders(evening.language))
        case Command(Verb.NEXT_GAME, words=words):
            evening.rematch(start=bool(words))
        case Command(Verb.DRAW_SEATS | Verb.RULES | Verb.PLAYERS) if evening.record().placing:
            _say(evening, "fixed")
        case Command(Verb.DRAW_SEATS) if present := people.last_present(evening):
            evening.speech.say(people.draw(evening, present).lines)
        case Command(Verb.DRAW_SEATS):
            _say(evening, "no_names")
        case Command(Verb.CARD_DRAW) if not ((page := menu.page()) and page.dark):
            menu.close()
            CardDraw(evening, menu).begin()
        case Command(Verb.RULES, words=(name,)) if name in rulesets.available():
            rules = state.rules if name == state.rules.name else rulesets.load(name)
            _change_game(evening, menu, rules, games.players_under(rules, state.players))
        case Command(Verb.PLAYERS, (players,)):
            _change_game(evening, menu, state.rules, players)
        case Command(Verb.LOUDER | Verb.QUIETER as verb):
            _change_volume(evening, VOLUME_STEP if verb is Verb.LOUDER else -VOLUME_STEP)
        case Command(Verb.SWITCH_OFF):
            main.shut_down(evening, menu)
        case Command(Verb.WAS | Verb.RULES):
            evening.speech.say(menu.words("failed").lines)


def _say(evening: Evening, key: str, /, **facts: Any) -> None:
    evening.speech.say(evening.language.aloud("host", f"voice.{key}", **facts))


def _name_role(evening: Evening, seat: int, role: str) -> None:
    """The roles are stored as soon as they make up the set. A later phrase corrects them."""
    record, filler = evening.record(), evening.state.rules.cast.filler
    wanted = Counter(it for it in evening.table.host_view().cast if it != filler)
    named = evening.named_roles or dict(record.roles)
    # A role that only one seat has moves to the seat that is named last.
    named = {at: it for at, it in named.items() if at != seat and not (it == role and wanted[role] == 1)}
    evening.named_roles = named = {at: it for at, it in {**named, seat: role}.items() if it != filler}
    _say(evening, "role", seat=seat, role=role)
    if (found := Counter(named.values())) == wanted:
        evening.add_note(records.notes.roles(record, named))
        _say(evening, "roles_stored")
        for at, it in sorted(named.items()):
            _say(evening, "role", seat=at, role=it)
    elif found - wanted:
        _say(evening, "too_many")


def _change_game(evening: Evening, menu: Navigator, rules: Ruleset, players: int) -> None:
    least, most = rules.cast.min_players, rules.cast.max_players
    if not least <= players <= most:
        return _say(evening, "head_count", least=least, most=most)
    if (rules, players) != (evening.state.rules, evening.state.players):
        evening.change_rules(rules, players)
    evening.speech.say(people.ruleset_words(menu, rules.name).lines)
    return _say(evening, "players", players=players)


def _change_volume(evening: Evening, by: int) -> None:
    sound = evening.store.now.sound
    voice, music = (min(100, max(min(_QUIETEST, it), it + by)) for it in (sound.voice_volume, sound.music_volume))
    if voice == sound.voice_volume:
        return _say(evening, "volume_limit")
    evening.change(setting("sound", voice_volume=voice, music_volume=music if sound.music_volume else 0))
    return _say(evening, "volume")
