"""`replay`: were these hands legal, and how do they score?"""

from clubs_sim.games import game_and_rules
from clubs_sim.results.replay import replay_of
from clubs_sim.results.result import Result
from clubs_sim.runs.records import Records, verdicts


def replay(records: Records) -> Result:
    """Check and score a records file, one record, or a list. A foul is a row, not an error."""
    rows = list(verdicts(records, game_and_rules))
    return replay_of(rows, len(rows), sum(bool(row["foul"]) for row in rows))
