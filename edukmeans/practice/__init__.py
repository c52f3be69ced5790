"""The exercises' tasks, and the checker that explains a wrong answer."""
