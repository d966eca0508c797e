"""Name each pinned run by what sets it apart from the current one."""

from collections.abc import Sequence

from umap_lab.lab.settings import Role, Settings, differences


def captions(pins: Sequence[Settings], current: Settings) -> list[str]:
    """One for each pin. They are numbered, so that no two are the same."""
    return [f"Pin {number}: {_apart(pin, current)}" for number, pin in enumerate(pins, 1)]


def _apart(pin: Settings, current: Settings) -> str:
    if pin.original is not current.original:
        return f"{pin.dataset.label}, {pin.method.title}"
    differing = [name for name in differences(current, pin) if pin.role(name) is not Role.VIEW]
    words = []
    if "method" in differing:
        # The methods' own settings always differ, and would only lengthen the name.
        words.append(pin.method.title)
        differing = [name for name in differing if name in pin.source.values]
    words += [f"{pin.declared(name).label} {pin.shown(name)}" for name in differing]
    if pin.source.points != current.source.points:
        words.append("other points")
    return " · ".join(words) or "the same settings"
