"""Making decoys from a native."""
