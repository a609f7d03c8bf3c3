"""Asks stagedb what is wrong with a stage."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional

PATIENCE_SECONDS = 60  # Blender stands still meanwhile


@dataclass(frozen=True)
class Problem:
    severity: str  # "error" or "warning"
    text: str


def settings_of(project: Path) -> Path:
    usual, short = project / "stagedb.yaml", project / "stagedb.yml"
    return short if short.exists() and not usual.exists() else usual


def project_of(folder: Path) -> Optional[Path]:
    for candidate in (folder, *folder.parents):
        if settings_of(candidate).exists() or (candidate / ".stagedb").is_dir():
            return candidate
    return None


def _problem_of(diagnostic: Any) -> Problem:
    place = Path(diagnostic["file"]).name
    if diagnostic.get("line"):
        place += f":{diagnostic['line']}"
    text = f"{place}: {diagnostic['message']} [{diagnostic['code']}]"
    return Problem(diagnostic["severity"], text)


def _build(command: list[str], root: Path, files: list[Path]) -> list[Problem]:
    try:
        run = subprocess.run(
            [*command, "-C", str(root), "build", "--json"], cwd=root, timeout=PATIENCE_SECONDS,
            capture_output=True, encoding="utf-8", errors="replace", check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return [Problem("warning", f"the stage was not checked: {error}")]
    try:
        diagnostics = json.loads(run.stdout)["diagnostics"]
    except (ValueError, KeyError, TypeError):
        return [Problem("warning", f"the stage was not checked: {run.stderr.strip()}")]
    wanted = {path.resolve() for path in [*files, settings_of(root)]}
    return [_problem_of(each) for each in diagnostics if (root / each["file"]).resolve() in wanted]


def check_stage(executable: str, model: Path, config: Path) -> list[Problem]:
    """Builds the stage's project. A folder that is in none is not made into one."""
    project = project_of(model.parent)
    if project is not None:
        return _build([executable], project, [model, config])
    with tempfile.TemporaryDirectory() as store:
        return _build([executable, "--store", store], model.parent, [model, config])
