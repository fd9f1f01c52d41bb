#!/usr/bin/python3
"""Runs inside the guest: takes shell commands from a virtio port and sends back their results."""
import os
import pickle
import subprocess
import tempfile
import time

PORT = "/dev/virtio-ports/agent"


def run(command, data):
    # Files in place of pipes: a command may leave a child behind that holds them open.
    with tempfile.TemporaryFile(dir="/dev") as out, tempfile.TemporaryFile(dir="/dev") as err:
        status = subprocess.run(["bash", "-c", command], input=data, stdout=out, stderr=err,
                                start_new_session=True).returncode
        out.seek(0)
        err.seek(0)
        return status, out.read(), err.read()


def main():
    os.environ.update(HOME="/root", LANG="C.UTF-8", SYSTEMD_PAGER="")
    while not os.path.exists(PORT):
        time.sleep(0.1)
    port = os.open(PORT, os.O_RDWR)
    requests, replies = open(port, "rb"), open(port, "wb")
    replies.write(pickle.dumps("ready"))
    while True:
        replies.flush()
        try:
            replies.write(pickle.dumps(run(*pickle.load(requests))))
        except EOFError:  # the port is closed for a moment around a suspend or a restore
            time.sleep(0.1)


if __name__ == "__main__":
    main()
