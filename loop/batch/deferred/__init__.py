"""`batch --deferred`: all pending calls go to the vendors' batch services, round after round.

No run stays open while it waits. Its calls are in its log, and the ledger says where they went.
"""
