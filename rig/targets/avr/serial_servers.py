"""The ends at which other programs reach a served board."""

import os
import select
import socket
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace

import serial
from serial.rfc2217 import PortManager

from rig.core.errors import CannotRun

_CHUNK = 4096


class SerialServer(ABC):
    """It has one user at a time. What it is sent with no user, or faster than its user reads, is lost."""

    name: str  # what the user opens
    in_use = False
    baud = 0  # the rate that the user has set, if this kind of port has one

    @abstractmethod
    def receive(self, seconds: float) -> bytes:
        """Wait at most this long for bytes, or for a user to come or go."""

    @abstractmethod
    def send(self, data: bytes) -> None: ...


class PtyServer(SerialServer):
    def __init__(self) -> None:
        import termios  # which Windows lacks
        import tty

        self._master, slave = os.openpty()
        tty.setraw(slave)
        settings = termios.tcgetattr(slave)
        settings[tty.ISPEED] = settings[tty.OSPEED] = termios.B0  # until a user sets a rate, any will do
        termios.tcsetattr(slave, termios.TCSANOW, settings)
        rates = {getattr(termios, f"B{baud}", None): baud for baud in serial.Serial.BAUDRATES}
        self._rate: Callable[[], int] = lambda: rates.get(termios.tcgetattr(self._master)[tty.OSPEED], 0)
        self.name = os.ttyname(slave)
        os.close(slave)  # from now on, reading the master fails whenever nobody has the port open
        os.set_blocking(self._master, False)

    def receive(self, seconds: float) -> bytes:
        select.select([self._master], [], [], seconds)
        try:
            data = os.read(self._master, _CHUNK)
            self.in_use = bool(data)
        except OSError as error:
            data, self.in_use = b"", isinstance(error, BlockingIOError)
        self.baud = self._rate()
        if not self.in_use:
            time.sleep(seconds)
        return data

    def send(self, data: bytes) -> None:
        if self.in_use:
            with suppress(OSError):
                os.write(self._master, data)


class SocketServer(SerialServer):
    scheme = "socket"

    def __init__(self, number: int) -> None:
        try:
            self._listener = socket.create_server(("127.0.0.1", number))
        except OSError as error:
            raise CannotRun(f"cannot listen on port {number}: {error.strerror}") from None
        self.name = f"{self.scheme}://127.0.0.1:{self._listener.getsockname()[1]}"
        self._user: socket.socket | None = None

    def receive(self, seconds: float) -> bytes:
        ready, _, _ = select.select([end for end in (self._listener, self._user) if end], [], [], seconds)
        data = b""
        if self._user and self._user in ready:
            with suppress(OSError):
                data = self._user.recv(_CHUNK)
            if not data:
                self._user.close()
                self._user = None
        elif ready and self._user:
            self._listener.accept()[0].close()
        elif ready:
            self._welcome(self._listener.accept()[0])
        self.in_use = self._user is not None
        return data

    def send(self, data: bytes) -> None:
        if self._user:
            with suppress(OSError):
                self._user.send(data)

    def _welcome(self, user: socket.socket) -> None:
        user.setblocking(False)
        user.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._user = user


class Rfc2217Server(SocketServer):
    """RFC 2217. The line's settings are accepted, and change nothing."""

    scheme = "rfc2217"

    def receive(self, seconds: float) -> bytes:
        data = super().receive(seconds)
        return data and b"".join(self._manager.filter(data))

    def send(self, data: bytes) -> None:
        super().send(data.replace(b"\xff", b"\xff\xff"))

    def _welcome(self, user: socket.socket) -> None:
        super()._welcome(user)
        line, connection = serial.serial_for_url("loop://"), SimpleNamespace(write=super().send)
        self._manager = PortManager(line, connection)  # type: ignore[arg-type]
