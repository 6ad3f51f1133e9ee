"""Timing whole processes, and the table of results."""
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import Any

Command = Sequence[object]

FPS = 60
RUN_SECONDS = 0.3  # long beside a process's start, and short beside the changes in a shared machine's speed


def words(command: Command) -> list[str]:
    return [str(word) for word in command]


def output_of(command: Command) -> str:
    return subprocess.run(words(command), check=True, capture_output=True, text=True).stdout


def json_line_of(command: Command) -> Any:
    """The first line that starts with a brace, since some programs cannot be kept from printing more."""
    return json.loads(next(line for line in output_of(command).splitlines() if line.startswith('{')))


def seconds_of(*commands: Command) -> float:
    """The time until all of them, started at once, have ended."""
    start = time.perf_counter()
    processes = [subprocess.Popen(words(command), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                 for command in commands]
    for process in processes:
        if process.wait() != 0:
            raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start


def peak_mb_of(command: Command) -> float:
    """Through GNU time, since a child of this process would start with this process's own peak."""
    done = subprocess.run(['/usr/bin/time', '-f', '%M', *words(command)], check=True, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, text=True)
    return int(done.stderr.split()[-1]) / 1024


class FrameCost:
    """Call it for the nanoseconds that a posebake command takes for a frame, less its start-up and import."""

    def __init__(self, command: Command, longest: int) -> None:
        self.command = command
        self.start_up = min(seconds_of(self.command_for(0)) for _ in range(3))
        self.seconds = min(20, longest)  # of animation: as many as take RUN_SECONDS
        while (spent := self.spent()) < RUN_SECONDS / 4 and self.seconds < longest:
            self.seconds = min(4 * self.seconds, longest)
        if spent >= RUN_SECONDS / 4:
            self.seconds = min(max(1, round(self.seconds * RUN_SECONDS / spent)), longest)

    def command_for(self, seconds: int) -> Command:
        return [*self.command, '--fps', FPS, '--duration', seconds]

    def spent(self) -> float:
        return seconds_of(self.command_for(self.seconds)) - self.start_up

    def __call__(self) -> float:
        return self.spent() * 1e9 / (self.seconds * FPS)


class Table:
    """Prints a Markdown row for each figure: its median over the rounds, and its least and greatest value."""

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds
        print('| figure | median | spread | goal | |\n|---|---|---|---|---|')

    def row(self, name: str, values: Sequence[float], least: float | None = None, most: float | None = None) -> None:
        median = statistics.median(values)
        goal = f'at least {least}' if least is not None else f'at most {most}' if most is not None else ''
        missed = (least is not None and median < least) or (most is not None and median > most)
        spread = f'{brief(min(values))} to {brief(max(values))}' if len(values) > 1 else ''
        print(f'| {name} | {brief(median)} | {spread} | {goal} | {"missed" if missed else ""} |', flush=True)

    def ratio(self, name: str, top: Callable[[], float], bottom: Callable[[], float], least: float | None = None,
              most: float | None = None, rounds: int | None = None) -> None:
        """The two sides take turns, so that a change in the machine's speed meets both."""
        self.row(name, [top() / bottom() for _ in range(rounds or self.rounds)], least, most)

    def skip(self, name: str, reason: str) -> None:
        print(f'| {name} | skipped: {reason} | | | |', flush=True)


def brief(value: float) -> str:
    return f'{value:,.0f}' if value >= 100 else f'{value:.3g}'
