"""`python -m benchmarks.speed [SECTION...]`: every measurement of speed and memory, in one run.

Three sections compare the checkout with the last release, or any commit: `hands-against=HEAD~3`.
"""

from benchmarks import against, choosing, learning, peers, processes, rates, reviews, stages, web
from benchmarks.report import main

if __name__ == "__main__":
    main(
        {
            "rates": rates.rates,
            "buck-euchre": rates.buck_euchre,
            "hands-against": against.hands,
            "builds-against": against.builds,
            "commands-against": against.commands,
            "stages": stages.shares,
            "threads": rates.threads,
            "thinking": rates.thinking,
            "plays": rates.plays,
            "choosing": choosing.conditions,
            "lists": choosing.lists,
            "practice": reviews.practice,
            "web": web.waits,
            "web-crowd": web.crowd,
            "environment": learning.environment,
            "policy": learning.policy,
            "peers": peers.peers,
            "builds": processes.builds,
            "starts": processes.starts,
            "memory": processes.memory,
        }
    )
