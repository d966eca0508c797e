"""Homework with no server of the teacher's: assignments, hand-ins and their grading."""
