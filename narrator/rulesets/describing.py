"""The mechanisms in force, as sentences. A language's `rules` table holds their words."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from narrator.game.ruleset import MAFIA, TOWN, Role, Ruleset


class Sentence(NamedTuple):
    subject: str
    """A section, or for `power` sentences the role."""
    key: str
    facts: Mapping[str, Any]

    @property
    def name(self) -> str:
        """As a ruleset's `ours` lists it."""
        return f"{self.subject}.{self.key}"


Section = dict[str, object]
"""Each sentence that might be said, in order: false if it does not hold, else True or its facts."""


def _holding(subject: str, section: Section) -> Iterator[Sentence]:
    return (Sentence(subject, key, facts if isinstance(facts, dict) else {}) for key, facts in section.items() if facts)


def _set(rules: Ruleset) -> Section:
    cast, one_size = rules.cast, rules.cast.min_players == rules.cast.max_players
    return {
        "size": one_size and {"least": cast.min_players},
        "sizes": not one_size and {"least": cast.min_players, "most": cast.max_players},
        "fixed" if cast.fixed else "free": True,
        f"share_{cast.mafia_share}": not cast.fixed,
        "hidden" if cast.hidden else "read_out": True,
        "cards_only": cast.cards_only,
        "no_host": not rules.needs_host,
    }


def _powers(rules: Ruleset, role: Role) -> Section:
    acts, kills, checks = bool(role.abilities), "kill" in role.abilities, "check" in role.abilities
    protectors = any("protect" in other.abilities for other in rules.roles.values())
    seeks = "check_side" if role.seeks in rules.sides else "check_role"
    return {
        "team": role.team,
        "with_team": not role.team and any(other.team and other.side == role.side for other in rules.roles.values()),
        "kill": kills,
        "protect": "protect" in role.abilities,
        seeks: checks and {"side": role.seeks, "role": role.seeks},
        role.gesture: checks,
        "watch": "watch" in role.abilities,
        "silence": "silence" in role.abilities,
        "one_seat": len(set(role.abilities)) > 1,
        "counts_seats": acts and role.counts_seats,
        "any_seat": acts and role.targets == "any_seat",
        "own_side": kills and role.team and role.targets != "other_sides",
        "other_sides": acts and role.targets == "other_sides",
        f"self_{role.self_target}": acts and role.targets == "living",
        "no_repeats": acts and not role.repeats and role.targets != "any_seat",
        "uses": acts and role.uses and {"count": role.uses},
        "pierces": kills and protectors and role.pierces,
        f"backfires_{role.backfires}": kills and role.backfires != "never",
        "disguised": role.disguised,
        "immune": role.immune,
        "drags": role.drags,
        f"bombs_{role.bombs}": role.bombs != "never",
        "extra_votes": role.extra_votes > 0,
        f"wins_{role.wins}": role.wins != "with_side",
        "min_players": role.min_players > rules.cast.min_players and {"least": role.min_players},
    }


def powers(rules: Ruleset, role: str) -> list[Sentence]:
    return list(_holding(role, _powers(rules, rules.roles[role]))) or [Sentence(role, "none", {})]


def _night(rules: Ruleset) -> Section:
    night, abilities = rules.night, {ability for role in rules.roles.values() for ability in role.abilities}
    meetings = [(it.role, it.seconds or night.meeting_seconds) for it in night.meetings]
    return {
        "same": True,
        "meetings": meetings and {"calls": meetings},
        "order": {"calls": [(role, rules.roles[role].seconds or night.seconds) for role in night.order]},
        "settle": night.settle_seconds and {"seconds": night.settle_seconds},
        "hand": night.shows_hand and {"role": night.shows_hand},
        "first_kill_off": not meetings and night.first_kill == "off",
        "first_kill_by_size": not meetings and night.first_kill == "by_size" and {"least": night.first_kill_players},
        "dying_act": True,
        "awaits_shot" if night.awaits_shot else "no_choice": True,
        "dawn": True,
        "silence": "silence" in abilities,
        night.miss_greeting: night.miss_greeting != "nobody_died",
    }


def _day(rules: Ruleset) -> Section:
    day, speeches = rules.day, rules.day.talk == "speeches"
    return {
        day.talk: {"seconds": day.seconds},
        "opener" if day.opener == "after_first" else "opener_after_last": speeches,
        "warning": True,
        "nominate": speeches,
        "withdraw" if day.withdrawals else "no_withdraw": speeches,
        "last_word": day.last_word and {"seconds": day.last_word},
        "no_last_word": not day.last_word,
        "victims_speak" if day.victims_speak else "victims_silent": day.last_word > 0,
        "best_move": day.best_move and {"seconds": day.best_move},
        "best_move_masked": day.best_move > 0 and day.best_move_masked,
    }


def _vote(rules: Ruleset) -> Section:
    vote = rules.vote
    plurality, called = vote.method != "for_or_against", vote.method != "at_once"
    lifts = plurality and vote.tie == "lift"
    silence = rules.fouls.silences or any("silence" in role.abilities for role in rules.roles.values())
    return {
        vote.method: {"seconds": vote.window} if called else True,
        vote.unused: vote.method == "in_turn",
        "lone_voted" if vote.lone_nominee_on_day_one else "lone_spared": called,
        "silenced_vote" if vote.silenced_vote else "silenced_no_vote": bool(silence),
        "quorum" if vote.quorum else "plurality": plurality,
        "tie_speech": plurality and vote.tie != "nobody" and vote.tie_speech and {"seconds": vote.tie_speech},
        f"tie_{vote.tie}": plurality,
        "reverse": plurality and called and vote.tie != "nobody" and vote.revote_order == "reverse",
        "fewer_tie": lifts,
        "all_tied" if vote.lift_all == "off" else "all_tied_draw": lifts,
        "two_of_four": lifts and not vote.lift_two_of_four,
        "three_of_nine": lifts and not vote.lift_three_of_nine,
        f"first_day_{vote.first_day}": vote.first_day != "usual",
    }


def _reveal(rules: Ruleset) -> Section:
    shown = {exit_: getattr(rules.reveal, exit_) for exit_ in ("voted", "killed", "other")}
    if set(shown.values()) == {"nothing"}:
        return {"none": True}
    return {exit_: {"shown": what} for exit_, what in shown.items()}


def _fouls(rules: Ruleset) -> Section:
    fouls = rules.fouls
    cuts, shortens = (
        fouls.cuts_speech and rules.day.talk == "speeches" and fouls.cut == it for it in ("no_speech", "short_speech")
    )
    return {
        "none": not (cuts or shortens or fouls.silences or fouls.removes),
        "cuts": cuts and {"count": fouls.cuts_speech},
        "shortens": shortens and {"count": fouls.cuts_speech, "seconds": fouls.endgame_seconds},
        "cut_keeps": cuts and {"seconds": fouls.cut_seconds},
        "endgame": cuts and fouls.endgame_seats and {"count": fouls.endgame_seats, "seconds": fouls.endgame_seconds},
        "silences": fouls.silences and {"count": fouls.silences},
        "removes": fouls.removes and {"count": fouls.removes},
        "technical": fouls.technical,
        "night_hidden" if fouls.hidden_at_night else "night_told": True,
        "removal": True,
        "removal_at_night": True,
        "cancels" if fouls.removal_cancels_vote else "cancels_nothing": True,
        "forfeit": fouls.forfeits,
    }


def _win(rules: Ruleset) -> Section:
    victory = rules.victory
    hunters = [name for name, role in rules.roles.items() if role.wins == "last_standing"]
    bystanders = any(role.wins == "voted_out" for role in rules.roles.values())
    return {
        "town": not hunters and {"side": TOWN},
        "town_and_hunters": hunters and {"side": TOWN, "roles": hunters},
        "mafia_outnumber" if victory.outnumber else "mafia_equal": {"side": MAFIA},
        "neutrals_counted" if victory.count_neutrals else "neutrals_not_counted": bool(hunters or bystanders),
        "with_neutral": hunters and bystanders and {"roles": hunters},
        "neutral_left": bystanders,
        "misses": victory.misses and {"count": victory.misses, "side": TOWN},
        "draws": victory.draws and {"count": victory.quiet_rounds},
        "nobody": True,
        "fixed" if rules.day.final_word else "at_once": True,
    }


def _points(rules: Ruleset) -> Section:
    points = rules.points
    best_move = {"two": points.best_move_two, "three": points.best_move_three}
    return {
        "wins": {"town": points.town_win, "mafia": points.mafia_win},
        "neutral": bool(set(rules.sides) - {TOWN, MAFIA}) and {"count": points.neutral_win},
        "best_move": rules.day.best_move and best_move,
        "played": points.played and {"count": points.played},
        "penalties": (points.removal or points.forfeit) and {"removal": points.removal, "forfeit": points.forfeit},
        "compensation": points.compensation and {"most": points.compensation, "share": points.compensation_share},
        "extra": True,
    }


SECTIONS = {
    "set": _set,
    "night": _night,
    "day": _day,
    "vote": _vote,
    "reveal": _reveal,
    "fouls": _fouls,
    "win": _win,
    "points": _points,
}


def section(rules: Ruleset, name: str) -> list[Sentence]:
    return list(_holding(name, SECTIONS[name](rules)))
