"""Views of a run's record: pictures, widgets, worked arithmetic and slides."""
