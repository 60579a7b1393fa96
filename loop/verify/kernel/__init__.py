"""What is worked out again for the log of any release. `docs/kernel.md` specifies it.

It knows no job, no prompt and no judged check, so those can change without a thought for old logs.
"""
