"""The project as a git repository and as a wheel, and environments to install them in, all outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest
import typer

from kemsoc.support.toolchains import GIT

ROOT = Path(__file__).resolve().parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@dataclass
class Installation:
    folder: Path

    @property
    def site_packages(self):
        (folder,) = self.folder.glob("lib/*/site-packages")
        return folder

    def start(self, *arguments, cwd, home):
        """As a user whose home is `home`, and who has set nothing."""
        unset = ("KEMSOC_CACHE", "XDG_CACHE_HOME", "PYTHONPATH")
        environment = {name: value for name, value in os.environ.items() if name not in unset} | {"HOME": str(home)}
        command = [self.folder / "bin" / "kemsoc", *arguments]
        return subprocess.Popen(
            command, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    def exchange_twice_at_once(self, *options, cwd, home):
        runs = [self.start("exchange", "--json", *options, cwd=cwd, home=home) for _ in range(2)]
        for run, (out, err) in [(run, run.communicate()) for run in runs]:
            assert run.returncode == 0, err
            assert json.loads(out)["agree"]


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A new repository of the checkout's files as they are now, committed or not."""
    GIT.version()
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT, folder, symlinks=True, dirs_exist_ok=True, ignore=_ignored)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(*git, "init")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Everything")
    return folder


def _ignored(folder, names):
    products = ("build", "dist", "kemsoc.egg-info") if Path(folder) == ROOT else ()
    return [name for name in names if name.startswith((".", "__pycache__")) or name in products]


@pytest.fixture(scope="session")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, repository)
    (file,) = folder.glob("*.whl")
    return file


@pytest.fixture(scope="session")
def install(tmp_path_factory):
    def into_new_environment(requirement, *, fetch_dependencies=False):
        installation = Installation(tmp_path_factory.mktemp("user") / "my environment")
        venv.create(installation.folder, symlinks=True)
        options = []
        if not fetch_dependencies:
            # Python does not read the .pth files of a folder that is added in this way, so the checkout stays unseen.
            (installation.site_packages / "borrowed.pth").write_text(f"{Path(typer.__file__).parents[1]}\n")
            options = [*OFFLINE, "--ignore-installed", "--no-compile"]
        run(*PIP, "--python", installation.folder / "bin" / "python", "install", *options, requirement)
        return installation

    return into_new_environment
