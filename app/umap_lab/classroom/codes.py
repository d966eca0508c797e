"""Codes that people read off a screen and type."""

import secrets

LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # Without the look-alikes 0, O, 1, I and L
CLASS_CODE, PERSONAL_CODE = 6, 8  # characters


def new_code(length: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(length))


def read_code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed.upper()))


def spaced(code: str) -> str:
    return f"{code[: len(code) // 2]}-{code[len(code) // 2 :]}"


def matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())
