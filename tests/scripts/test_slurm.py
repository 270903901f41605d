"""Runs tools/slurm-render on a private one-node Slurm cluster on loopback. Needs root."""

import os
import socket
import subprocess
import time
import unittest

from support import ANIMATE, SOURCE, TemporaryDirectoryTestCase

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket={directory}/munge.socket
StateSaveLocation={directory}/state
SlurmdSpoolDir={directory}/spool
SlurmctldPidFile={directory}/slurmctld.pid
SlurmdPidFile={directory}/slurmd.pid
SlurmctldLogFile={directory}/slurmctld.log
SlurmdLogFile={directory}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class SlurmTest(TemporaryDirectoryTestCase):
    def start_daemon(self, *command):
        daemon = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(daemon.wait)
        self.addCleanup(daemon.terminate)

    def wait_until(self, predicate):
        deadline = time.monotonic() + 60
        while not predicate():
            self.assertLess(time.monotonic(), deadline, "the cluster did not start")
            time.sleep(0.2)

    def start_cluster(self):
        directory = self.directory
        directory.chmod(0o755)
        (directory / "slurm.conf").write_text(CONFIGURATION.format(
            host=socket.gethostname().partition(".")[0], ports=[find_free_port(), find_free_port()],
            directory=directory))
        os.environ["SLURM_CONF"] = str(directory / "slurm.conf")
        self.run_command("mungekey", "--create", "--keyfile", directory / "munge.key")
        self.start_daemon("munged", "--foreground", f"--key-file={directory}/munge.key",
                          f"--socket={directory}/munge.socket",
                          f"--pid-file={directory}/munge.pid", f"--seed-file={directory}/munge.seed")
        self.wait_until((directory / "munge.socket").exists)
        self.start_daemon("slurmctld", "-D")
        self.start_daemon("slurmd", "-D")
        self.wait_until(lambda: b"idle" in subprocess.run(["sinfo"], capture_output=True).stdout)

    def test_array_tasks_write_the_bytes_of_one_run(self):
        self.start_cluster()
        scene = SOURCE / "scenes/drape.json"
        self.run_animate(scene, "--out", "whole")
        self.assertEqual(len(self.read_directory_files("whole")), 90)

        def submit_job_array(array, out, exit_code=0, **environment):
            self.run_command("sbatch", "--wait", f"--array={array}", SOURCE / "tools/slurm-render", scene,
                             "--out", out, exit_code=exit_code, ANIMATE=str(ANIMATE), **environment)

        submit_job_array("1-3", "from one")
        submit_job_array("0-2", "from zero")
        submit_job_array("1,3", "repeated", ANIMATE_PARTS="3")
        submit_job_array("2", "repeated", ANIMATE_PARTS="3")
        for out in ("from one", "from zero", "repeated"):
            self.assertEqual(self.read_directory_files(out), self.read_directory_files("whole"), out)
        submit_job_array("1,3", "rejected", exit_code=2)


unittest.main()
