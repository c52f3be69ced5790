"""Runs become one list of slides (deck.py), which is laid out once (layout.py) for every format."""
