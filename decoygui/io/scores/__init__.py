"""Scores that other programs wrote: in the models' files, beside them, or in a table."""
