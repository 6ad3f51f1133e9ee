#!/usr/bin/env python3
"""Compares model-space joint positions in two csv files that have the columns frame, joint, tx, ty and tz.

  tests/peers/positions.py OURS.csv THEIRS.csv TOLERANCE

Prints the largest distance as JSON, in metres, and exits 1 if it is over the tolerance or THEIRS lacks a row of OURS.
"""
import csv
import json
import math
import sys
from pathlib import Path
from typing import NamedTuple

Positions = dict[tuple[int, str], list[float]]


class Miss(NamedTuple):
    distance: float
    frame: int
    joint: str


def read_positions(file: Path) -> Positions:
    with file.open(newline='', encoding='utf-8') as rows:
        return {(int(row['frame']), row['joint']): [float(row[axis]) for axis in ('tx', 'ty', 'tz')]
                for row in csv.DictReader(rows)}


def largest_miss(ours: Path, theirs: Path) -> Miss:
    found = read_positions(theirs)
    distances = {key: math.dist(position, found[key]) if key in found else math.inf
                 for key, position in read_positions(ours).items()}
    return max(Miss(math.inf if math.isnan(distance) else distance, *key) for key, distance in distances.items())


if __name__ == '__main__':
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    miss = largest_miss(Path(sys.argv[1]), Path(sys.argv[2]))
    print(json.dumps(miss._asdict()))
    sys.exit(miss.distance > float(sys.argv[3]))
