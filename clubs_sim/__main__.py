"""`python -m clubs_sim` is `clubs-sim`."""

from clubs_sim.cli import main

main()
