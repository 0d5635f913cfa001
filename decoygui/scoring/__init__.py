"""Ranking methods, one module each, and their evaluation."""
