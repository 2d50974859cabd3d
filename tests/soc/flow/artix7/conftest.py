"""The small design, built once by the real tools."""

import os
import subprocess

import pytest

from kemsoc.soc.flow import bitstream
from kemsoc.soc.flow.artix7.flow import FLOW
from tests.soc.flow.artix7.small_design import DESIGN, SOURCES, Routed


@pytest.fixture(scope="session")
def small_folder(tmp_path_factory):
    """Built as on another machine: by its own script, with a Python that cannot import kemsoc."""
    scratch = tmp_path_factory.mktemp("small")
    folder, python = scratch / "a folder [red]", scratch / "python"
    variables = FLOW.installation().variables
    python.write_text(f'#!/bin/sh\nexec "{variables["PYTHON"]}" -S "$@"\n')
    python.chmod(0o755)
    bitstream.write_folder(DESIGN, folder, SOURCES)
    subprocess.run([folder / "build.sh"], env={**os.environ, **variables, "PYTHON": python}, check=True)
    return folder


@pytest.fixture(scope="session")
def routed(small_folder):
    return Routed(small_folder)
