"""`python -m benchmarks.strength [SECTION...]`: how good the play and the advice are."""

from benchmarks import blunders, forecasts, play, promises, reviews, rivals, situations
from benchmarks.report import main

if __name__ == "__main__":
    main(
        {
            "ladder": play.ladder,
            "extremes": play.extremes,
            "amateur": play.amateur,
            "released": rivals.released,
            "searched": rivals.searched,
            "other-bids": rivals.other_bids,
            "attacks": rivals.attacks,
            "teeth": rivals.teeth,
            "blunders": blunders.blunders,
            "search": play.search,
            "cards": promises.cards,
            "card-wins": promises.card_wins,
            "pads": forecasts.pads,
            "guesses": forecasts.guesses,
            "calibration": forecasts.calibration,
            "situations": situations.situations,
            "reasons": situations.reasons,
            "error-rates": reviews.error_rates,
            "losses": reviews.losses,
            "confirmed": reviews.confirmed,
        }
    )
