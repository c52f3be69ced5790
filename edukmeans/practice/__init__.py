"""The exercise checker, its catalogue of mistakes, and exam problems."""
