"""Paints scenes in the browser: the stepper, the playground and the lessons' sliders."""
