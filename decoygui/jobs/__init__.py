"""Progress, cancellation, and where work runs."""
