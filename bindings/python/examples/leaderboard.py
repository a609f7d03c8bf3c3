"""Verifies a folder of strangers' replays, and ranks those that reach the goal.

Usage: python3 leaderboard.py STORE FOLDER [--with PACK]...

There is a board for each gameplay hash, so a stage keeps its board when it is renamed or repainted,
and starts a new one when it plays differently. Nothing that a replay says of itself counts until it
has been played again.
"""

import argparse
import os
import stat
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import stagedb

# The default rules insist on the stage's own ball and start. One board also needs one physics.
RULES = stagedb.ReplayRules(
    simulation=stagedb.SimulationOptions(physics_version=stagedb.PHYSICS_VERSION))


class Unranked(Exception):
    pass


class Run(NamedTuple):
    time: float
    score: int
    file: str


class Board(NamedTuple):
    stage_name: str
    gameplay_hash: str


def printable(text: str) -> str:
    """A stranger's text must not steer the terminal, or forge a line."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def read_upload(path: Path) -> bytes:
    """Follows no link, waits for no pipe, and reads no more than a replay can hold."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise Unranked("it is not a file")
        content = os.read(descriptor, stagedb.REPLAY_MOST_BYTES + 1)
    finally:
        os.close(descriptor)
    if len(content) > stagedb.REPLAY_MOST_BYTES:
        raise Unranked("it is larger than any replay")
    return content


def judge(catalog: stagedb.Catalog, path: Path) -> tuple[Board, Run]:
    with stagedb.Replay(read_upload(path)) as replay:
        claim = replay.info
        if claim.outcome != stagedb.Outcome.GOAL:
            raise Unranked("it does not reach the goal")
        entries = catalog.select(stagedb.Query(gameplay_hash=claim.gameplay_hash, limit=1))
        if not entries:
            raise Unranked("its stage is unknown, or has changed")
        with catalog.open_stage(entries[0].id) as stage:
            replay.verify(stage, RULES)
    return Board(entries[0].name, claim.gameplay_hash), Run(claim.time, claim.score, path.name)


def rank(catalog: stagedb.Catalog, folder: Path) -> dict[Board, list[Run]]:
    boards = defaultdict(list)
    for path in sorted(folder.iterdir()):
        try:
            board, run = judge(catalog, path)
        except (Unranked, stagedb.Error, OSError) as reason:
            print(printable(f"{path.name}: not ranked: {reason}"), file=sys.stderr)
        else:
            boards[board].append(run)
    return {board: sorted(runs, key=lambda run: (run.time, -run.score))
            for board, runs in sorted(boards.items())}


def show(board: Board, runs: list[Run]) -> None:
    print(printable(f"{board.stage_name} ({board.gameplay_hash[:12]})"))
    places: dict[tuple[float, int], int] = {}
    for number, run in enumerate(runs, 1):
        place = places.setdefault((run.time, run.score), number)
        print(f"{place:4}  {run.time:8.3f} s  {run.score:6}  {printable(run.file)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Verify and rank a folder of replays.")
    parser.add_argument("store", help="a store or a pack that you built yourself")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--with", dest="overlays", action="append", default=[], metavar="PACK")
    arguments = parser.parse_args()
    try:
        with stagedb.Catalog(arguments.store, arguments.overlays) as catalog:
            for pack in catalog.packs():
                if pack.error.status != stagedb.Status.OK:
                    sys.exit(f"{pack.path}: {pack.error.message}")
            boards = rank(catalog, arguments.folder)
    except (stagedb.Error, OSError) as error:
        sys.exit(str(error))
    for board, runs in boards.items():
        show(board, runs)


if __name__ == "__main__":
    main()
