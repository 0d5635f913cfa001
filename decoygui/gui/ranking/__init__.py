"""The table of models, with its filters, flags and notes."""
