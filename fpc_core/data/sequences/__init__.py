"""Cells that hold steps in order, and the files that they come in."""
