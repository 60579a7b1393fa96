"""The run log: events in a hash chain, and the folder of runs."""
