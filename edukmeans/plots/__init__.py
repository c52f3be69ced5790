"""Paints scenes with matplotlib, and makes the lessons' other figures."""
