"""Many requests at once, behind `planloop batch`. Nothing here is public."""
