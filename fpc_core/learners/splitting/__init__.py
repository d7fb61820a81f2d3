"""What a table shows of how its rows belong together: groups, copies, days and counts."""
