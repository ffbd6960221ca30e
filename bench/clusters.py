"""A Dask scheduler and its workers, as processes that listen on loopback only."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager

import dask.config
from distributed import Client

from bench.processes import python

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PATIENCE = 120


class LoopbackCluster:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.workers = folder, stack, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        deadline = time.monotonic() + PATIENCE
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(Client(self.address, set_as_default=False))

    def add_worker(self):
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", self.folder)
        # Without a nanny a worker stays dead when it is killed, but it gets the environment that one gives.
        given = dask.config.get("distributed.nanny.pre-spawn-environ")
        environment = os.environ | {name: str(value) for name, value in given.items()}
        self.workers.append(self._start("worker", self.address, *options, environment=environment))

    def log(self):
        return (self.folder / "log").read_text()

    def _start(self, role, *arguments, environment=None):
        log = self.stack.enter_context((self.folder / "log").open("a"))
        command = python("-m", "dask", role, *LOOPBACK, *arguments)
        process = self.stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log, env=environment))
        self.stack.callback(process.kill)
        return process


@contextmanager
def loopback_cluster(folder, workers=2):
    with ExitStack() as stack:
        cluster = LoopbackCluster(folder, stack)
        for _ in range(workers):
            cluster.add_worker()
        cluster.client.wait_for_workers(workers, PATIENCE)
        yield cluster
