"""Whole runs in other processes, on this machine or on a Ray cluster.

The caller reads the requests and keeps the logs. A worker makes the calls, checks the replies and
sends each log's lines home, so it needs no disk. `messages.py` is all that passes between the two.
"""
