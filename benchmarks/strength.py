"""`python -m benchmarks.strength [SECTION...]`: how good the play and the advice are."""

from benchmarks import play, promises, trained
from benchmarks.report import main

if __name__ == "__main__":
    main(
        {
            "ladder": play.ladder,
            "exploits": play.exploits,
            "best-response": play.best_response,
            "search": play.search,
            "trained": trained.shipped,
            "extremes": trained.extremes,
            "attacks": trained.attacks,
            "cards": promises.cards,
            "calibration": promises.calibration,
        }
    )
