"""The programs of a desktop's user. Node cannot write them, as it cannot pass a descriptor or call Xlib.

Each prints a line when it is ready, and ends with its standard input.

film      Shows a Wayland window that inhibits idleness.
x11-film  Suspends the X server's screen saver, as mpv and SDL do.
"""
import ctypes
import os
import socket
import struct
import sys


class Wayland:
    def __init__(self):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(os.path.join(os.environ["XDG_RUNTIME_DIR"], os.environ["WAYLAND_DISPLAY"]))
        self.events = self.socket.makefile("rb")
        self.last_id = 1
        self.registry = self.make(1, 1)
        self.globals = {}
        for sender, _, body in self.sync():
            if sender == self.registry:
                name, length = struct.unpack_from("II", body)
                self.globals[body[8 : 7 + length].decode()] = name

    def send(self, target, opcode, *args, fds=()):
        body = b""
        for arg in args:
            if isinstance(arg, str):
                body += struct.pack(f"I{len(arg) // 4 * 4 + 4}s", len(arg) + 1, arg.encode())
            else:
                body += struct.pack("i", arg)
        socket.send_fds(self.socket, [struct.pack("II", target, (8 + len(body)) << 16 | opcode) + body], fds)

    def make(self, target, opcode, *args, fds=()):
        self.last_id += 1
        self.send(target, opcode, self.last_id, *args, fds=fds)
        return self.last_id

    def bind(self, interface):
        self.last_id += 1
        self.send(self.registry, 0, self.globals[interface], interface, 1, self.last_id)
        return self.last_id

    def sync(self):
        callback, events = self.make(1, 0), []
        while True:
            sender, word = struct.unpack("II", self.events.read(8))
            body = self.events.read((word >> 16) - 8)
            if (sender, word & 0xFFFF) == (1, 0):
                sys.exit(f"Wayland error: {body[12:]!r}")
            if sender == callback:
                return events
            events.append((sender, word & 0xFFFF, body))


def film():
    wayland, side = Wayland(), 64
    surface = wayland.make(wayland.bind("wl_compositor"), 0)
    window = wayland.make(wayland.bind("xdg_wm_base"), 2, surface)
    wayland.make(window, 1)  # get_toplevel
    wayland.send(surface, 6)  # commit
    serials = []
    while not serials:
        serials = [struct.unpack("i", body)[0] for sender, _, body in wayland.sync() if sender == window]
    wayland.send(window, 4, serials[-1])  # ack_configure

    pixels = os.memfd_create("pixels")
    os.ftruncate(pixels, side * side * 4)
    pool = wayland.make(wayland.bind("wl_shm"), 0, side * side * 4, fds=[pixels])
    wayland.send(surface, 1, wayland.make(pool, 0, 0, side, side, side * 4, 1), 0, 0)  # attach
    wayland.send(surface, 6)
    wayland.sync()
    wayland.make(wayland.bind("zwp_idle_inhibit_manager_v1"), 1, surface)
    wayland.sync()
    print(flush=True)
    sys.stdin.read()


def x11_film():
    xlib = ctypes.CDLL("libX11.so.6")
    xlib.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(xlib.XOpenDisplay(None))
    ctypes.CDLL("libXss.so.1").XScreenSaverSuspend(display, 1)
    xlib.XSync(display, 0)
    print(flush=True)
    sys.stdin.read()


{"film": film, "x11-film": x11_film}[sys.argv[1]]()
