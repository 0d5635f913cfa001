"""Superposition, similarity measures, clustering and decoy generation."""
