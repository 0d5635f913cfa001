"""The pool as a scatterplot."""
