"""The parser of the command line. To add a command, write a function under `@command` in any module here."""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, NoReturn

from umap_lab.core.types import InputError


class Parser(argparse.ArgumentParser):
    """A command declares its arguments only once it is chosen, so that the others cost no imports."""

    undeclared: tuple["AddArguments", ...] = ()

    def parse_known_args(self, *arguments: Any, **keywords: Any) -> Any:
        adders, self.undeclared = self.undeclared, ()
        for add_arguments in adders:
            add_arguments(self)
        return super().parse_known_args(*arguments, **keywords)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


Run = Callable[[argparse.Namespace], int | None]
AddArguments = Callable[[Parser], None]


@dataclass(frozen=True)
class Command:
    run: Run
    arguments: tuple[AddArguments, ...]


COMMANDS: dict[str, Command] = {}


def command(name: str, *arguments: AddArguments) -> Callable[[Run], Run]:
    """Make a function a command. Its docstring is its help, and each of `arguments` declares some options."""

    def register(run: Run) -> Run:
        COMMANDS[name] = Command(run, arguments)
        return run

    return register


def parser() -> Parser:
    # Every module is imported even for --help, so each imports heavy libraries inside its functions.
    for module in iter_modules([str(Path(__file__).parent)]):
        import_module(f"{__package__}.{module.name}")

    top = Parser(
        prog="umap-lab", description="An interactive course on how UMAP works. With no command, it serves."
    )
    top.add_argument("--version", action="version", version=f"umap-lab {version('umap-lab')}")
    subparsers = top.add_subparsers(required=True, metavar="COMMAND")
    for name, entry in sorted(COMMANDS.items()):
        sub = subparsers.add_parser(name, help=entry.run.__doc__, description=entry.run.__doc__)
        sub.set_defaults(run=entry.run)
        sub.undeclared = entry.arguments
    return top
