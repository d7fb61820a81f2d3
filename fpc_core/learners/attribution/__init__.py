"""Each column's share of a row's distance from the average row, for every kind of fitted model."""
