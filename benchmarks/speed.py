"""`python -m benchmarks.speed [SECTION...]`: every measurement of speed and memory, in one run."""

from benchmarks import learning, peers, processes, rates, release
from benchmarks.report import main

if __name__ == "__main__":
    main(
        {
            "rates": rates.rates,
            "release": release.hands,
            "stages": rates.stages,
            "threads": rates.threads,
            "thinking": rates.thinking,
            "environment": learning.environment,
            "policy": learning.policy,
            "peers": peers.peers,
            "builds": processes.builds,
            "starts": processes.starts,
            "memory": processes.memory,
        }
    )
