"""A folder in which the executable runs the tests' own operators on tables."""

import json
import os
import subprocess
import time

from programs import EXECUTABLE

MODULES = EXECUTABLE.parents[1] / "lib/onepath/tests"
READ = {"op": "table.read", "id": "own"}
SCALE = {"op": "table.scale"}
WRITE = {"op": "table.write"}
HOSTILE_NAME = '<script>window.ran=1<!-- &lt;img src=x onerror="window.ran=1">\'.tab'


def eventually(ask):
    """The first answer that is true."""
    deadline = time.monotonic() + 60
    while not (answer := ask()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return answer


class Workbench:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("ONEPATH_")}
        self.environment["ONEPATH_PLUGIN_PATH"] = str(MODULES / "plugins")
        self.started = []
        self.pipeline(READ, SCALE, WRITE)

    def close(self):
        for process in self.started:
            process.kill()
            process.communicate()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def read_json(self, name):
        return json.loads((self.folder / name).read_text())

    def pipeline(self, *steps, **more):
        self.write("p.json", json.dumps({"steps": steps, **more}))

    def tables(self, count, rows=2):
        """in/0.tab and so on, each with its own number in every row."""
        for number in range(count):
            self.write(f"in/{number}.tab", "x" + f" {number}" * rows)

    def simulate(self, machine="1"):
        self.environment["ONEPATH_SIM"] = machine

    def start(self, *arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "errors": "replace"}
        command = [EXECUTABLE, *arguments]
        self.started.append(
            subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes)
        )
        return self.started[-1]

    def onepath(self, *arguments, status=0):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=300)
        self.started.remove(process)
        assert process.returncode == status, f"status {process.returncode}\n{out}{err}"
        return subprocess.CompletedProcess(arguments, status, out, err)

    def run(self, *options, status=0):
        """p.json on in/."""
        return self.onepath("run", "p.json", "in", "--overwrite", "-q", *options, status=status)

    def report(self, *options, name="r.json", status=0):
        self.run(f"--report={name}", *options, status=status)
        return self.read_json(name)

    def start_gated_run(self, jobs):
        """A recorded run in which each job waits for `let_pass`."""
        self.tables(jobs)
        self.pipeline(READ, {"op": "test.gate", "folder": "gates"})
        return self.start("run", "p.json", "in", "-q", "--jobs=1", "--overwrite", "--history=runs")

    def let_pass(self, job):
        self.write(f"gates/{job}", "")

    def start_dashboard(self):
        """Its address."""
        return self.start("dashboard", "--history=runs", "--port=0").stdout.readline().strip()
