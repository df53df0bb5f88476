"""Where the features keep what can be asked for by name. Each is imported on first use.

So shared code imports no feature, and `--help` does not wait for numpy and pandas.
"""

from pkgutil import resolve_name
from typing import Any

PUBLIC = {
    "advise": "advice.advise",
    "Situation": "advice.situation",
    "bid_table": "bid_cards.bid_table",
    "BidTable": "bid_cards.result",
    "review": "coaching.review",
    "Env": "learning.env",
    "train": "learning.train",
    "match": "matches.match",
    "odds": "matches.odds",
    "Match": "matches.result",
    "Position": "records.position",
    "deal": "records.position",
    "replay": "records.replay",
    "Run": "simulation.result",
    "sample": "simulation.sample",
    "sample_chunks": "simulation.sample",
    "simulate": "simulation.simulate",
    "sweep": "simulation.sweep",
    "solve": "solving.solve",
    "Result": "storage.result",
    "load": "storage.saved",
    "merge": "storage.saved",
    "Strategy": "strategies.strategy",
}
RESULTS = {  # by the kind that a saved file names
    "simulation": "simulation.result:Run",
    "sweep": "simulation.sweep_result:Sweep",
    "match": "matches.result:Match",
    "odds": "matches.odds:Odds",
    "advice": "advice.result:Advice",
    "bid table": "bid_cards.result:BidTable",
    "review": "coaching.result:Review",
    "replay": "records.replay:Replay",
    "solution": "solving.solve:Solution",
}
SEARCH = "advice.search_player:SearchPlayer"


def imported(place: str) -> Any:
    return resolve_name(f"clubs_sim.{place}")
