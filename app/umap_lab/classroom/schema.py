"""The tables of a class store, and the steps that bring an older store up to date."""

import sqlite3

APPLICATION = int.from_bytes(b"UMAP")  # Tells this file from another program's database

# A new store takes every step too, so there is one description of the tables. A released step never changes.
STEPS = (
    f"""
    CREATE TABLE classes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, code TEXT NOT NULL,
        secret TEXT NOT NULL, projector TEXT NOT NULL, pace TEXT NOT NULL,
        port INTEGER NOT NULL DEFAULT 0, process TEXT NOT NULL DEFAULT '', lessons TEXT NOT NULL DEFAULT ''
    );
    CREATE TABLE students (
        id INTEGER PRIMARY KEY AUTOINCREMENT, class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE,
        name TEXT NOT NULL, token TEXT NOT NULL, code TEXT NOT NULL, seed TEXT NOT NULL, work TEXT NOT NULL,
        UNIQUE (class, code)
    );
    CREATE TABLE answers (
        student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
        lesson TEXT NOT NULL, step TEXT NOT NULL, kind TEXT NOT NULL, prompt TEXT NOT NULL,
        choice TEXT NOT NULL, text TEXT NOT NULL, is_right INTEGER NOT NULL, slip TEXT NOT NULL,
        hints INTEGER NOT NULL, vote INTEGER NOT NULL, attempt INTEGER NOT NULL, time REAL NOT NULL,
        UNIQUE (student, lesson, step, kind, attempt)
    );
    PRAGMA application_id = {APPLICATION}
    """,
    """
    ALTER TABLE students ADD COLUMN school_id TEXT NOT NULL DEFAULT '';
    ALTER TABLE answers ADD COLUMN raw TEXT NOT NULL DEFAULT '';
    ALTER TABLE answers ADD COLUMN told INTEGER NOT NULL DEFAULT 0;
    UPDATE answers SET raw = CASE choice WHEN '' THEN text ELSE choice END WHERE kind != 'exercise'
    """,
    """
    CREATE TABLE sent_runs (
        class INTEGER NOT NULL REFERENCES classes ON DELETE CASCADE, sent TEXT NOT NULL, content BLOB NOT NULL
    )
    """,
)
VERSION = len(STEPS)


def upgrade(db: sqlite3.Connection, version: int) -> None:
    """Take the steps after `version`. The caller's transaction makes it all or nothing."""
    for step in STEPS[version:]:
        for statement in step.split(";"):
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")
