"""Runs the example job array on a one-node Slurm of its own: private files, free ports, and loopback only."""
import getpass
import os
import shutil
import socket
import subprocess
import sys
import time
import unittest
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "package"))
from common import PROGRAM, ROOT, SKIPPED, ScratchTest, output_of  # noqa: E402

os.environ["PATH"] = os.pathsep.join([str(PROGRAM.parent), os.environ["PATH"], "/usr/sbin"])
TOOLS = ["munged", "slurmctld", "slurmd", "sbatch", "sinfo", "squeue", "scancel"]


def free_ports(count: int) -> list[int]:
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


def configuration(folder: Path) -> str:
    host, user = socket.gethostname().split(".")[0], getpass.getuser()
    controller_port, node_port = free_ports(2)
    return f"""ClusterName=posebake
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 NodeHostname={host} CPUs=2
PartitionName=all Nodes={host} Default=YES
"""


class SlurmTest(ScratchTest):
    def wait_for(self, ready: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + 60
        while not ready():
            if time.monotonic() > deadline:
                self.fail(f"gave up waiting for {what}:\n{(self.scratch / 'daemons.log').read_text()}")
            time.sleep(0.2)

    def start(self, *words: str | Path) -> None:
        with open(self.scratch / "daemons.log", "a") as log:
            daemon = subprocess.Popen(words, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        self.addCleanup(daemon.wait, 60)
        self.addCleanup(daemon.terminate)

    def cancel_jobs(self) -> None:
        output_of("scancel", "--partition=all")
        self.wait_for(lambda: not output_of("squeue", "--noheader"), "the jobs to end")

    def setUp(self) -> None:
        folder = self.scratch
        folder.chmod(0o755)  # munged wants a socket that all can reach
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        self.start("munged", "--foreground", f"--socket={folder}/munge.socket", f"--key-file={folder}/munge.key",
                   f"--pid-file={folder}/munge.pid", f"--seed-file={folder}/munge.seed")
        self.wait_for((folder / "munge.socket").exists, "munged")

        # Settings for a real cluster must not reach the commands below.
        for name in [name for name in os.environ if name.startswith(("SLURM", "SBATCH", "SCANCEL", "SQUEUE", "SINFO"))]:
            del os.environ[name]
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        (folder / "slurm.conf").write_text(configuration(folder))
        self.start("slurmctld", "-D")
        self.start("slurmd", "-D")
        state = ["sinfo", "--noheader", "--format=%T"]
        self.wait_for(lambda: subprocess.run(state, capture_output=True, check=False).stdout == b"idle\n", "the node")
        self.addCleanup(self.cancel_jobs)

    def test_the_array_gives_one_machines_bytes(self) -> None:
        recipes = Path(shutil.copytree(ROOT / "examples", self.scratch / "examples")) / "pipeline"
        alone = output_of(PROGRAM, "batch", "bakes.yaml", "-o", "alone", "--junit", "alone.xml", cwd=recipes)
        self.assertIn(alone, output_of("./slurm-submit.sh", "3", "batch", "bakes.yaml", "-o", "farm", cwd=recipes))

        names = [sorted(path.relative_to(recipes / side) for path in (recipes / side).rglob("*.glb"))
                 for side in ["alone", "farm"]]
        self.assertEqual(names[0], names[1])
        self.assertEqual(len(names[0]), 7)
        for name in names[0]:
            self.assertEqual((recipes / "alone" / name).read_bytes(), (recipes / "farm" / name).read_bytes(), name)
        (run,) = recipes.glob("posebake-run.*")
        self.assertEqual((run / "junit.xml").read_text(), (recipes / "alone.xml").read_text())
        self.assertIn("shard 2/3", output_of(PROGRAM, "merge", run / "1.json", run / "3.json", status=2))


if __name__ == "__main__":
    if absent := [tool for tool in TOOLS if not shutil.which(tool)]:
        print(f"skipped: there is no {absent[0]}; install slurm-wlm and munge")
        sys.exit(SKIPPED)
    unittest.main()
