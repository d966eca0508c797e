"""Finds the table in a user's text, and gives its columns their roles."""
