"""What carries jobs out: `PlanLoop`, live runs and their drivers, and batches."""
