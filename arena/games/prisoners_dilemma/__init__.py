"""In the iterated prisoner's dilemma, two seats cooperate or defect, turn after turn."""

from arena.games.prisoners_dilemma.rules import PrisonersDilemma

GAME = PrisonersDilemma
