"""Find capabilities that are really one, and neighbours whose examples are too alike."""

from loop.scan._report import ScanReport
from loop.scan._scan import scan

__all__ = ["ScanReport", "scan"]
