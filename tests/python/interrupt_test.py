import _thread
import subprocess
import sys
import threading
import time

import posebake
import pytest
from fixtures import SHOOTER


def interrupt(work, when=lambda: True):
    """As Ctrl-C does. The thread can only do so if the work has let go of the GIL."""
    ended = threading.Event()

    def press():
        while not ended.wait(0.05):
            if when():
                return _thread.interrupt_main()

    thread = threading.Thread(target=press)
    try:
        with pytest.raises(KeyboardInterrupt):
            thread.start()
            work()
    finally:
        ended.set()
        thread.join()


@pytest.fixture(scope="module")
def endless():
    """A hundred million ticks."""
    return posebake.Run(posebake.Graph(SHOOTER[0]), SHOOTER[1], fps=100, tick_rate=1000, duration=1e5)


def test_a_hash_and_a_bake_stop_early(endless):
    hundredth = posebake.Run(endless.graph, SHOOTER[1], fps=100, tick_rate=1000, duration=1e3)
    start = time.process_time()
    hundredth.hash()
    allowed = 20 * (time.process_time() - start)
    for work in endless.hash, lambda: endless.bake(joints="hips"):
        start = time.process_time()
        interrupt(work)
        assert time.process_time() - start < allowed


@pytest.mark.parametrize("name", ["old.csv", "old.glb"])
def test_a_write_leaves_the_old_file_and_no_other(endless, tmp_path, name):
    (tmp_path / name).write_text("old")
    run = endless if name == "old.csv" else posebake.Run(endless.graph, fps=1, tick_rate=1000, duration=1e5)
    interrupt(lambda: run.write(tmp_path / name), when=lambda: len(list(tmp_path.iterdir())) == 2)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "old")]


def test_python_can_end_while_daemon_threads_work(tmp_path):
    done = subprocess.run([sys.executable, "-c", """
import os, posebake, sys, threading, time
os.chdir(sys.argv[2])
graph = posebake.Graph(sys.argv[1])
threading.Thread(target=posebake.Run(graph, duration=1e6).write, args=["long.csv"], daemon=True).start()
def play(player):
    while True:
        player.step()
threading.Thread(target=play, args=[posebake.Player(graph)], daemon=True).start()
while not os.listdir():
    time.sleep(0.01)
""", SHOOTER[0], tmp_path], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (0, "", [])
