"""The `umap-lab` command. Each subcommand imports only what it needs, so that it starts quickly."""

import os
import sys
from collections.abc import Sequence

from umap_lab.cli.arguments import parser
from umap_lab.core.types import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", line_buffering=True)  # type: ignore[union-attr]
    try:
        options = parser().parse_args(words)
        return options.run(options) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (InputError, OSError) as error:
        cause = (
            f"{error.filename}: {error.strerror}." if isinstance(error, OSError) and error.filename else error
        )
        print(f"umap-lab: {cause}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
