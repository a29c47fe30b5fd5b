"""Tasks for worker processes, which can only run what they can import."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path


def behave(task):
    """Gives the worker's pid, unless `task` names a way to fail."""
    if task == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    elif task == "exit":
        os._exit(7)
    elif task == "hang":
        time.sleep(600)
    elif task == "raise":
        raise ValueError("on purpose")
    elif task == "gorge":
        held = b"x" * (300 << 20)
        time.sleep(600)
        return len(held)
    elif task == "gorging child":
        subprocess.run(
            [sys.executable, "-c", "import time; a = b'x' * (300 << 20); time.sleep(600)"]
        )
    return os.getpid()


def start_child_and_wait(note):
    """Like a compiler, the child has its own process group. Both pids go into the file `note`."""
    child = subprocess.Popen(["sleep", "600"], process_group=0)
    Path(note).write_text(f"{os.getpid()} {child.pid}\n")
    child.wait()


def first_two(batch):
    """Answers for two jobs at most, after meeting every job, as reading a batch does."""
    for job in batch:
        behave(job)
    return [job.upper() for job in batch[:2]]
