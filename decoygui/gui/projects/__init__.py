"""Projects in the window: opening, saving, autosave and recovery."""
