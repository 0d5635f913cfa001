"""Models in three dimensions, along their sequence and as distance maps."""
