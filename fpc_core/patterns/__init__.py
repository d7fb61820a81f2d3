"""Bitsets, mining, measures and their bounds, and MMRFS selection."""
