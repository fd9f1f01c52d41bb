"""A QEMU machine with a real kernel, systemd, DRM cards and input devices, and no outside network.

Booting takes a while, so a booted machine is saved once, and each test gets a copy of its own.
"""
import io
import json
import os
import pickle
import shlex
import shutil
import socket
import subprocess
import tarfile
from pathlib import Path

from support import near, read_picture, run, wait_until

QEMU = "qemu-system-x86_64"
PATIENCE = 300
HARDWARE = """
    -nodefaults -display none -no-reboot -machine pc -accel tcg -cpu max -smp 1 -m 768
    -global PIIX4_PM.disable_s3=0
    -drive file=disk.qcow2,if=virtio,cache=unsafe
    -device virtio-gpu-pci,id=gpu,max_outputs=2,xres=640,yres=480
    -vnc unix:head0,id=head0,display=gpu,head=0 -vnc unix:head1,id=head1,display=gpu,head=1
    -device virtio-keyboard-pci,id=keyboard -device virtio-tablet-pci,id=tablet
    -device virtio-serial-pci -device virtserialport,chardev=agent,name=agent
    -device virtio-rng-pci
    -netdev user,id=net,restrict=on -device virtio-net-pci,netdev=net,romfile=
    -mon chardev=qmp,mode=control
    -chardev file,id=serial,path=serial.log,append=on -serial chardev:serial
""".split()
KERNEL_OPTIONS = ("root=/dev/vda rw console=tty0 console=ttyS0 quiet mitigations=off "
                  "net.ifnames=0 no_timer_check cryptomgr.notests systemd.setenv=CRAWLD_ADAPT=no "
                  # Only a second and a third added card have connectors of these names.
                  "video=Virtual-4:panel_orientation=right_side_up "
                  "video=Virtual-5:panel_orientation=left_side_up")


class Machine:
    def __init__(self, image, folder, backing):
        """`backing` is the image's folder, or one that save() has filled."""
        self.image, self.folder, self.backing = image, folder, backing
        self.process = None
        self.events = []
        disk, kind = ("disk.img", "raw") if backing == image else ("disk.qcow2", "qcow2")
        run("qemu-img", "create", "-q", "-f", "qcow2", "-F", kind, "-b", backing / disk,
            folder / "disk.qcow2")

    def __enter__(self):
        try:
            if self.backing == self.image:
                self.boot()
            else:
                self._restore()
        except BaseException:
            self.cut_power()
            raise
        return self

    def __exit__(self, *_):
        self.cut_power()

    def _launch(self, *options):
        """Our ends of QEMU's channels are socket pairs, so machines never meet each other."""
        command = ["setpriv", "--pdeathsig", "KILL", QEMU, *HARDWARE, *options,
                   "-kernel", self.image / "vmlinuz", "-initrd", self.image / "initrd.img",
                   "-append", KERNEL_OPTIONS]
        (self._agent_socket, agent), (qmp_socket, qmp) = socket.socketpair(), socket.socketpair()
        with agent, qmp, qmp_socket:
            self.process = subprocess.Popen(
                [*command, "-chardev", f"socket,id=agent,fd={agent.fileno()}",
                 "-chardev", f"socket,id=qmp,fd={qmp.fileno()}"],
                cwd=self.folder, stdin=subprocess.DEVNULL, pass_fds=(agent.fileno(), qmp.fileno()))
            qmp_socket.settimeout(PATIENCE)
            self._qmp = qmp_socket.makefile("rwb")
        self._agent_socket.settimeout(PATIENCE)
        self._replies = self._agent_socket.makefile("rb")
        self._qmp.readline()
        self.qmp("qmp_capabilities")

    def _restore(self):
        self._launch("-incoming", f"exec:cat {shlex.quote(str(self.backing / 'memory'))}")
        wait_until(lambda: self.state() != "inmigrate", "the saved machine", PATIENCE)
        self.qmp("cont")
        self.run("hwclock --hctosys --utc --noadjfile")

    def save(self):
        """Stops the machine, and leaves its folder fit to back others."""
        self.qmp("stop")
        self.qmp("migrate-set-parameters", **{"max-bandwidth": 1 << 34})
        self.qmp("migrate", uri="exec:cat >memory")
        wait_until(lambda: self.qmp("query-migrate")["status"] in ("completed", "failed"),
                   "the machine to be saved", PATIENCE)
        assert self.qmp("query-migrate")["status"] == "completed"
        self.qmp("quit")
        self.process.wait(PATIENCE)

    def boot(self):
        """Starts from the disk, and returns when systemd has started everything."""
        self._launch()
        assert pickle.load(self._replies) == "ready"
        self.run("systemctl is-system-running --wait", status=None, timeout=PATIENCE)

    def cut_power(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            for channel in self._qmp, self._replies, self._agent_socket:
                channel.close()
            self.process = None

    def wait_until_off(self):
        """A machine that reboots counts as off too, until boot() is called."""
        self.process.wait(PATIENCE)
        self.cut_power()

    def reboot(self):
        self._agent_socket.sendall(pickle.dumps(("systemctl reboot", b"")))
        self.wait_until_off()
        self.boot()

    def state(self):
        """QEMU's word for it, such as "running" or "suspended"."""
        return self.qmp("query-status")["status"]

    def qmp(self, command, **arguments):
        self._qmp.write(json.dumps({"execute": command, "arguments": arguments}).encode())
        self._qmp.flush()
        while "event" in (reply := json.loads(self._qmp.readline())):
            self.events.append(reply)
        assert "error" not in reply, f"{command}: {reply['error']['desc']}"
        return reply["return"]

    def run(self, command, status=0, input=b"", timeout=120, text=True):
        """Runs a bash command as root. Fails unless it exits with `status` (None: any)."""
        self._agent_socket.settimeout(timeout)
        self._agent_socket.sendall(
            pickle.dumps((command, input.encode() if isinstance(input, str) else input)))
        code, out, err = pickle.load(self._replies)
        result = subprocess.CompletedProcess(
            command, code, out.decode(errors="replace") if text else out,
            err.decode(errors="replace"))
        assert status in (None, code), (
            f"`{command}` exited with {code}:\n{result.stdout[-3000:]}\n{result.stderr}")
        return result

    def succeeds(self, command):
        return self.run(command, status=None).returncode == 0

    def put(self, path, content, mode=0o644):
        """Writes text, bytes or the contents of a Path to a file, making its folders."""
        content = content.read_bytes() if isinstance(content, Path) else content
        self.run(f"install -D -m {mode:o} /dev/stdin {shlex.quote(str(path))}", input=content)

    def put_tree(self, path, folder):
        """Copies what is in `folder` into `path`, owned by root."""
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for entry in folder.iterdir():
                tar.add(entry, entry.name)
        path = shlex.quote(str(path))
        self.run(f"mkdir -p {path} && tar -x --no-same-owner --keep-directory-symlink -C {path}",
                 input=archive.getvalue())

    def get(self, path):
        return self.run(f"cat {shlex.quote(str(path))}", text=False).stdout

    def screendump(self, device="gpu", head=0):
        """What is really on a screen, indexed [y, x, red/green/blue]."""
        self.qmp("screendump", filename="screen.ppm", device=device, head=head)
        return read_picture(self.folder / "screen.ppm")

    def wait_for_color(self, color):
        wait_until(lambda: near(self.screendump(), color).sum() > 200,
                   f"#{color:06x} on the screen", interval=0.3)

    def wait_for_login_prompt(self):
        """One that can be seen, and typed at."""
        wait_until(lambda: self.succeeds("grep -q login: /dev/vcs1"), "the login prompt")
        self.press("z")
        wait_until(lambda: self.succeeds("grep -q 'login: z' /dev/vcs1"), "the key")
        self.wait_for_color(0xaaaaaa)

    def press(self, *keys):
        """Presses keys together, by QEMU's names: press("ctrl", "alt", "delete")."""
        self.qmp("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def forward_port(self, port):
        """Returns a port on this machine's loopback that leads to the guest's `port`."""
        self.run("ip link set eth0 up && ip address replace 10.0.2.15/24 dev eth0")
        self.qmp("human-monitor-command",
                 **{"command-line": f"hostfwd_add net tcp:127.0.0.1:0-:{port}"})
        table = self.qmp("human-monitor-command", **{"command-line": "info usernet"})
        rows = [line.split() for line in table.splitlines() if "HOST_FORWARD" in line]
        return next(int(row[3]) for row in rows if int(row[5]) == port)


def missing_tools():
    path = os.environ["PATH"] + ":/usr/sbin"
    return [tool for tool in (QEMU, "qemu-img", "mmdebstrap", "mke2fs", "apt-get")
            if not shutil.which(tool, path=path)]
