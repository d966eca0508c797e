"""The built-in data sets, and reading the files that users bring."""
