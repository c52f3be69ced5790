"""A user's table in; labels and a report out."""
