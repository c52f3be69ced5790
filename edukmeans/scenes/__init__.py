"""A frame as plain data: its marks, curve, caption and arithmetic. Nothing here draws."""
