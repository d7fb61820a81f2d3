"""From every condition that a table allows to a short list of patterns."""
