"""A player whose moves come from trained networks."""

from dataclasses import dataclass
from functools import cache

from clubs_sim.engine.kernel import block_function
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import Learning, Senses
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy, digest
from clubs_sim.players.layers import packed
from clubs_sim.players.rating import chooser
from clubs_sim.players.weights import Weights


@dataclass(frozen=True, eq=False)
class NetworkPlayer(Player):
    name: str
    learning: Learning
    weights: Weights

    @property
    def version(self) -> str:
        matrices = (matrix for _, matrix in sorted(self.weights.matrices.items()))
        return digest("network", self.weights.sharpness, *matrices)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        senses, width = self.learning.senses[phase.flag], self.weights.width
        rows = packed(self.weights.matrices[senses.name], self.learning.rule_facts(rules))
        function = _compiled(senses, layout, width)
        return Policy(function, rows.ctypes.data, self.weights.sharpness, keeps=rows)


@cache
def _compiled(senses: Senses, layout: Layout, width: int) -> int:
    return block_function(chooser(senses, layout, width), layout, is_short=False)
