"""The panels that train, search, map and walk."""
