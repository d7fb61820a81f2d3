"""The patterns of the whole table: their selection, its trace, and what luck reaches."""
