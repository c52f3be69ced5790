"""All that makes the core's steps safe or quick. It wraps them, and never changes them."""
