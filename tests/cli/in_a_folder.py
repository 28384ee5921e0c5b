"""What the tests in Python share: a folder for each, in which kiln-cli runs."""
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np


class InAFolder(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.environment = dict(os.environ)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def kiln(self, line, status=0, device="pocl"):
        """Returns what it said on stderr."""
        done = subprocess.run(["kiln-cli", *line.split(), "--device", device], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def render(self, line, device="pocl"):
        self.assertNotIn("warning", self.kiln(f"render {line} -o out.npy", device=device))
        return np.load(self.folder / "out.npy")

    def ffmpeg(self, line):
        return subprocess.run(["ffmpeg", "-v", "error", *line.split()], cwd=self.folder, check=True,
                              stdout=subprocess.PIPE).stdout
