"""The real command, serving on a free loopback port."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# CI names another install here, to try the newest Panel and Bokeh.
COMMAND = os.environ.get("UMAP_LAB_COMMAND", str(Path(sys.executable).with_name("umap-lab")))


class Server:
    def __init__(self, *arguments, command=COMMAND, **options):
        self.arguments, self.options, self.port = [command, *map(str, arguments or ["serve"])], options, 0
        self.errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.start()

    def start(self):
        """A restart takes the same port."""
        self.process = subprocess.Popen(
            [*self.arguments, "--no-browser", "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=self.errors,
            encoding="utf-8",
            **self.options,
        )
        self.said = ""
        for line in self.process.stdout:
            self.said += line
            if "Ctrl-C" in line:
                break
        assert "Ctrl-C" in self.said, self.log()
        self.links = re.findall(r"http://\S+", self.said)
        self.url, port = re.search(r"(http://127.0.0.1:(\d+)[^?\s]*/)", self.said).groups()
        self.port = int(port)

    def log(self):
        self.errors.seek(0)
        return self.errors.read()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        log = self.log()
        self.errors.close()
        assert error[0] or log == "", log
