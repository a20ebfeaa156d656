"""The iterated prisoner's dilemma."""

from arena.games.prisoners_dilemma.rules import PrisonersDilemma

GAME = PrisonersDilemma
