"""The password in force."""

import secrets

from mapperlab.core.base.server_options import ServerOptions
from mapperlab.core.service.storage.store import Store


def effective_password(options: ServerOptions, store: Store) -> str | None:
    """A generated one is kept with the data, so that all workers and every restart agree on it."""
    if options.password or options.public or not options.exposed:
        return options.password
    while not (password := store.constant("password", secrets.token_urlsafe(15))):
        (store.root / "password").unlink(missing_ok=True)  # Never accept an empty one.
    return password


def announcement(options: ServerOptions, store: Store) -> str | None:
    """The line to print when the password is a generated one."""
    password = effective_password(options, store)
    if password and not options.password:
        return f"Password: {password}  (any user name; kept in {store.root / 'password'})"
    return None
