"""Tic-tac-toe itself: boards, notation, the solver and the coach. Standard library only."""
