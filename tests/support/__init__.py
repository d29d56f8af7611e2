"""Slow twins, shapes and drivers that tests share."""
