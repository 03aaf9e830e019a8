"""A real Dask scheduler and worker processes, listening on loopback alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support.waiting import PATIENCE_SECONDS, wait_for

_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LoopbackCluster:
    def __init__(self, folder):
        self._folder, self._file = folder, folder / "scheduler.json"
        self.processes = []

    def start(self, workers):
        self._spawn("dask_scheduler", "--port", "0")
        for _ in range(workers):
            self._spawn("dask_worker", "--no-nanny", "--nthreads", "1", "--local-directory", self._folder)
        wait_for(lambda: self._file.exists() and self._file.read_text().endswith("}"))
        self.address = json.loads(self._file.read_text())["address"]
        from distributed import Client

        with Client(self.address, set_as_default=False, timeout=PATIENCE_SECONDS) as client:
            client.wait_for_workers(workers, timeout=PATIENCE_SECONDS)

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _spawn(self, program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.{program}", *_LOOPBACK, "--scheduler-file", self._file]
        paths = filter(None, (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")))
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        with open(self._folder / f"{len(self.processes)}.log", "wb") as log:
            process = subprocess.Popen([*command, *arguments], cwd=self._folder, env=environment, stderr=log)
        self.processes.append(process)
