"""Motifs: the runs, orders and steps at a place that describe a sequence."""
