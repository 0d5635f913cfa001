"""Rebuilds what ships in decoygui/resources from the data beside the checkout."""
