"""Training scorers on targets whose answers are known, and judging methods on them."""
