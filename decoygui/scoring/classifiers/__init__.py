"""Good-or-bad classifiers from the DL-Pro paper."""
