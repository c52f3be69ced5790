"""Slides and exam problems."""
