"""Exercises to work by hand on a small printed table, and their answers."""
