"""Rebuilding the weights of `local`."""
