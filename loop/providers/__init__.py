"""One small adapter for each provider, over a shared transport."""
