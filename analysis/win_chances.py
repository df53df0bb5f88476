"""Fits the shipped chances of winning again, from where they stand, after `strong` has changed."""

import msgspec

import clubs_sim as cs
from clubs_sim.games import PRESETS, game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import Stored, fitted, shipped_file, win_chances

TABLES = [
    *(cs.DirtyClubs(players=n, no_trick_penalty=p) for p in (0, 5) for n in (4, 3, 5, 6)),
    *(cs.Clubs(players=n) for n in (4, 3, 5)),
    cs.Clubs(partners=True),
    *map(cs.load_rules, PRESETS),
    *(cs.BuckEuchre(players=n) for n in (4, 3)),
]
_EFFORT, _STEPS = 30, 5000  # the first is in times the hands that other rules get


def main() -> None:
    for rules in TABLES:
        game = game_of(rules)
        hands = _EFFORT * game.advice.fitted_hands
        model = fitted(win_chances(game, rules, Workers.of()), hands, _STEPS, Workers.of())
        shipped_file(game, rules).write_bytes(msgspec.json.encode(Stored.of(model)) + b"\n")
        print(f"Wrote {shipped_file(game, rules)}", flush=True)


if __name__ == "__main__":
    main()
