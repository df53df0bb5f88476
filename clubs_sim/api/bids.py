from clubs_sim.api.results import Result


class BidTable(Result):
    _kind = "bids"
