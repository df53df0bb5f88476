"""Where the tests' files lie."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"  # hands with known results
SAVED = ROOT / "tests" / "saved"  # what earlier releases wrote; never make these again
