"""The `plan` job. Start reading at `attempts.py`."""
