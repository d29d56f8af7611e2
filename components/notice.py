"""A page of a few words that needs no script: for waiting, and for a link that leads nowhere."""

from html import escape

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
main { max-width: 34rem; margin: 22vh auto 0; padding: 0 1.5rem; }
h1 { font-size: 1.4rem; }
progress { width: 100%; }
"""


def notice_page(title: str, message: str, home: str | None = None, waits: bool = False) -> str:
    ending = f'<p><a href="{escape(home)}">Open MapperLab</a></p>' if home else ""
    ending += '<progress aria-label="Starting"></progress>' if waits else ""
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>MapperLab</title><link rel="icon" href="data:,"><style>{_STYLE}</style>'
        f"<main><h1>{escape(title)}</h1><p>{escape(message)}</p>{ending}</main></html>"
    )
