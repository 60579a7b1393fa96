"""Whole runs in other processes: a `concurrent.futures` executor's, or the actors of a Ray cluster.

The caller reads the requests and holds the claims. A worker makes the calls, checks the replies and
writes the runs, or has the caller write them if it cannot reach the store.
"""
