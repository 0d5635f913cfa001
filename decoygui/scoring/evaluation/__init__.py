"""Judging ranking methods on targets whose answers are known."""
