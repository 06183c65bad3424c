"""What `make` itself prints, with stand-ins for the programs that it runs."""

import os
import subprocess
from pathlib import Path

import pytest

MAKEFILE = Path(__file__).parents[1] / "Makefile"
PROGRAMS = {"bench/run": "echo {}", "scripts/need": "", ".venv/bin/pip": "", ".venv/bin/python": ""}


@pytest.mark.parametrize("target", ["bench", "bench-capacity", "bench-instructions"])
def test_a_benchmarks_json_is_alone_on_stdout_in_a_fresh_clone(tmp_path, target):
    for name, script in PROGRAMS.items():
        program = tmp_path / name
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "requirements.txt").touch()
    command = ["make", target, "ARGS=--json", "PYTHON=true"]
    (tmp_path / "Makefile").symlink_to(MAKEFILE)
    made = subprocess.run(
        command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True, check=True
    )
    assert made.stdout == "{}\n"
    assert "Setting up" in made.stderr
