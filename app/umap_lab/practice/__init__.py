"""Exercises generated from a seed, their grading, and printed worksheets."""
