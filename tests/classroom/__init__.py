"""The tests of a class, and their support: `school` with a server, `pages` without."""
