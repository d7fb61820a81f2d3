"""The estimators, and the file that holds one."""
