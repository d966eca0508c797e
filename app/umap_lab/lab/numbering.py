"""Names for rows and columns that come without any."""


def numbered(count: int, prefix: str = "") -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))
