"""Lessons: their files, their flow and their audit."""
