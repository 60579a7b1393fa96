"""What a request means, written once for the checks and the solvers alike."""
