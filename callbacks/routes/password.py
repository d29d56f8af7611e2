"""Asking for the password, and slowing down whoever guesses at it."""

import hmac
import math
from threading import Lock
from time import monotonic

from flask import request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized

from mapperlab.callbacks.routes.visitors import COOKIE

_GUESSES_A_MINUTE = 10
_MINUTE = 60


class PasswordGuard:
    """Wrong passwords are counted for each network address.

    A browser that has given the right one is counted apart, by its cookie. Behind a proxy all
    visitors share an address, and one who guesses must not lock out those who are working.
    """

    def __init__(self, password: str) -> None:
        self._password = password.encode()
        self._admitted: set[str] = set()
        self._failures: list[tuple[float, str | None]] = []
        self._lock = Lock()

    def check(self) -> None:
        # A browser first asks without a password, and that is no guess.
        offered = request.authorization and request.authorization.password
        if not (offered and self._admits(offered)):
            challenge = WWWAuthenticate("basic", {"realm": "MapperLab", "charset": "UTF-8"})
            raise Unauthorized(
                "This server needs its password. Any user name will do.", www_authenticate=challenge
            )

    def _admits(self, offered: str) -> bool:
        cookie = request.cookies.get(COOKIE)
        with self._lock:
            now, client = monotonic(), cookie if cookie in self._admitted else request.remote_addr
            self._failures = [each for each in self._failures if each[0] > now - _MINUTE]
            times = [time for time, who in self._failures if who == client]
            # Even the right password is refused, or the answer would still tell guesses apart.
            if len(times) >= _GUESSES_A_MINUTE:
                seconds = math.ceil(times[0] + _MINUTE - now)
                message = f"Too many wrong passwords. Try again in {seconds} s."
                raise TooManyRequests(message, retry_after=seconds)
            if not hmac.compare_digest(offered.encode(), self._password):
                self._failures.append((now, client))
                return False
            if cookie:
                self._admitted.add(cookie)
            return True
