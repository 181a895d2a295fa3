#!/usr/bin/env python3
"""Plants one slip at a time in the programs of bench/healthy, and counts how often `explain` names its line.

The exit status is 1 if a healthy program is given a cause, or if too few lines are named, over all or in the held-out
programs.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).resolve().parent / "healthy"
WANTED_FIRST, WANTED_IN_THREE = 0.70, 0.85
HELD_OUT = "held-out"  # no rule was fitted to these
OBSERVABLES = ["kinetic_energy", "max_speed", "mean_square_displacement"]
# A mutant changes the physics if it faults, or moves an observable by this share and by ten times what rounding does.
LEAST_CHANGE = 1e-3
# Where the kernels draw random numbers, it must also move it by twice what these seeds do. Other numbers from the same
# distribution are no other physics.
OTHER_SEEDS = [101, 102, 103]

Report = dict[str, Any]
Edits = Iterator[str]


def replaced(line: str, pattern: str, replace: Callable[[str], str]) -> Edits:
    for match in re.finditer(pattern, line):
        yield line[: match.start()] + replace(match[0]) + line[match.end() :]


def other_signs(line: str) -> Edits:
    yield from replaced(line, r"(?<= )[+-](?==? )", {"+": "-", "-": "+"}.__getitem__)
    yield from replaced(line, r"(?<=[ (])-(?=\w)", lambda _: "")


def other_axes(line: str) -> Edits:
    """Both pos.x and dx. An edit that names no variable does not compile, and is dropped."""
    yield from replaced(line, r"(?<=\.)[xyz]\b|(?<=\b[a-z])[xyz]\b", {"x": "y", "y": "z", "z": "x"}.__getitem__)


def other_bounds(line: str) -> Edits:
    yield from replaced(line, r"(?<= )[<>]=?(?= )", {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}.__getitem__)


def dropped(line: str) -> Edits:
    is_declaration = re.match(r"\s*(const |__|(float|int|uint|bool)\d? |return \S|for )", line)
    if line.endswith(";") and not is_declaration:
        yield ";"


def other_integers(line: str) -> Edits:
    yield from replaced(line, r"(?<![\w.])\d+(?![\w.])", lambda digits: str(int(digits) + 1))
    yield from replaced(line, r"\d+\.0f / \d+\.0f", lambda fraction: fraction.replace(".0f", ""))


OPERATORS: dict[str, Callable[[str], Edits]] = {
    "sign": other_signs,
    "axis": other_axes,
    "bound": other_bounds,
    "dropped": dropped,
    "integer": other_integers,
}


@dataclass
class Mutant:
    program: Path
    operator: str
    line: int
    text: str
    rank: int | None = None  # of its line among those that were named, from 1
    verdict: str = ""

    def right_lines(self) -> set[int]:
        """A statement that is gone has no operation to name, so the lines on either side of the gap count too."""
        return {self.line - 1, self.line, self.line + 1} if self.operator == "dropped" else {self.line}


@dataclass
class Baseline:
    program: Path
    run: Report
    least_change: float
    explanation: Report


class Bench:
    def __init__(self, nanscope: str, folder: Path, seed: int, most: int) -> None:
        self.nanscope, self.folder, self.seed, self.most = nanscope, folder, seed, most

    def report(self, command: str, scene: Path, *more: str) -> Report | None:
        """Nothing where the kernels do not build."""
        done = subprocess.run([self.nanscope, command, scene, "--json", *more], capture_output=True, text=True)
        if done.returncode not in (0, 2, 3):
            raise RuntimeError(f"{command} {scene} exited with {done.returncode}: {done.stderr}")
        return None if done.returncode == 2 else dict(json.loads(done.stdout))

    def scene_of(self, mutant: Mutant, number: int) -> Path:
        folder = self.folder / mutant.program.parent.name / f"{mutant.program.name}-{mutant.operator}-{number}"
        shutil.copytree(mutant.program, folder, dirs_exist_ok=True)
        lines = (folder / "kernel.cl").read_text().splitlines()
        lines[mutant.line - 1] = mutant.text
        # A test goes with the one statement that it guards. An empty branch would give the place away.
        if mutant.operator == "dropped" and re.fullmatch(r"\s*if \(.*\)", lines[mutant.line - 2]):
            lines[mutant.line - 2] = ""
        (folder / "kernel.cl").write_text("\n".join(lines) + "\n")
        return folder / "scene.toml"

    def baseline_of(self, program: Path) -> Baseline:
        scene = program / "scene.toml"
        run = self.report("run", scene)
        assert run, f"{program} does not build"
        rounded = [self.report("run", scene, "--set", way) for way in ("fma=false", "precision=double")]
        keys = [f"kernel.args.{row['argument']}" for row in run["bindings"] if row["gets"] == "the seed"]
        reseeded = [self.report("run", scene, "--set", f"{key}={seed}") for key in keys for seed in OTHER_SEEDS]
        least_change = max(
            [LEAST_CHANGE]
            + [10 * change_between(run, other) for other in rounded if other]
            + [2 * change_between(run, other) for other in reseeded if other]
        )
        return Baseline(program, run, least_change, self.report("explain", scene) or {})

    def judged_mutants(self, healthy: Baseline, operator: str) -> list[Mutant]:
        program = healthy.program
        lines = (program / "kernel.cl").read_text().splitlines()
        mutants = [
            Mutant(program, operator, number, text)
            for number, line in enumerate(lines, 1)
            if not line.lstrip().startswith(("//", "#"))
            for text in OPERATORS[operator](line)
        ]
        random.Random(f"{self.seed} {program.name} {operator}").shuffle(mutants)
        kept: list[Mutant] = []
        for mutant in mutants:
            if len(kept) == self.most:
                break
            scene = self.scene_of(mutant, len(kept))
            run = self.report("run", scene)
            if run and (run.get("fault") or change_between(healthy.run, run) > healthy.least_change):
                explanation = self.report("explain", scene) or {}
                scene.with_name("explanation.json").write_text(json.dumps(explanation))
                judge(mutant, explanation)
                print(f"{scene.parent.name:24}{mutant.rank or '-':>2}  {mutant.line}: {mutant.text.strip()}  [{mutant.verdict}]")
                kept.append(mutant)
        return kept


def change_between(a: Report, b: Report) -> float:
    pairs = [(a["observables"][name], b["observables"][name]) for name in OBSERVABLES]
    # Overdamped particles may have no velocities.
    return float(max(abs(x - y) / abs(x) if x else y != 0 for x, y in pairs))


def causes_in(report: Report) -> list[Report]:
    return ([report["cause"]] if "cause" in report else []) + list(report.get("findings", []))


def judge(mutant: Mutant, report: Report) -> None:
    """The lines are taken in the order in which the report gives them."""
    places = [place for cause in causes_in(report) for place in [cause, *cause.get("other_suspects", [])]]
    lines = list(dict.fromkeys(place["line"] for place in places if "line" in place))
    mutant.rank = next((rank for rank, line in enumerate(lines, 1) if line in mutant.right_lines()), None)
    mutant.verdict = " ".join([cause["class"] for cause in causes_in(report)] + [str(line) for line in lines])


def shares(mutants: list[Mutant]) -> tuple[float, float, float]:
    """Those with their line first, those with it in the first three, and those with any cause or finding."""
    count = max(1, len(mutants))
    return (
        sum(mutant.rank == 1 for mutant in mutants) / count,
        sum(mutant.rank in (1, 2, 3) for mutant in mutants) / count,
        sum(bool(mutant.verdict) for mutant in mutants) / count,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nanscope")
    parser.add_argument("--programs", default="*/*", help="a pattern within bench/healthy")
    parser.add_argument("--most", type=int, default=1, help="mutants of each kind in each program")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--keep", type=Path, help="a folder to leave the mutants and their explanations in")
    options = parser.parse_args()
    programs = sorted(PROGRAMS.glob(options.programs))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        bench = Bench(options.nanscope, options.keep or Path(scratch), options.seed, options.most)
        baselines = list(pool.map(bench.baseline_of, programs))
        for healthy in baselines:
            classes = " ".join(cause["class"] for cause in causes_in(healthy.explanation))
            print(f"{healthy.program.name:24}healthy: {classes or 'nothing found'}")
        tasks = [pool.submit(bench.judged_mutants, healthy, operator) for healthy in baselines for operator in OPERATORS]
        mutants = [mutant for task in tasks for mutant in task.result()]

    groups = {half: [m for m in mutants if m.program.parent.name == half] for half in sorted({p.parent.name for p in programs})}
    groups |= {operator: [m for m in mutants if m.operator == operator] for operator in OPERATORS} | {"all": mutants}
    print(f"\n{'':10}{'mutants':>8}{'first':>8}{'in three':>10}{'noticed':>9}")
    for name, group in groups.items():
        first, in_three, noticed = shares(group)
        print(f"{name:10}{len(group):8}{first:8.0%}{in_three:10.0%}{noticed:9.0%}")
    judged = [shares(groups[name]) for name in ("all", HELD_OUT) if name in groups]
    falls_short = any(first < WANTED_FIRST or in_three < WANTED_IN_THREE for first, in_three, _ in judged)
    return int(any("cause" in healthy.explanation for healthy in baselines) or falls_short)


if __name__ == "__main__":
    sys.exit(main())
