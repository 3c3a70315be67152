"""Repeat a request that Prefect's server refused because SQLite was busy.

A transaction that reads and then writes fails at once, with 503, if another wrote in between.
Prefect's Python client tries again. Its UI does not, so a form's Submit would fail now and then.
"""

import asyncio
from http import HTTPStatus

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

ATTEMPTS = 8
PAUSE_SECONDS = 0.1


def retry_when_busy(app: ASGIApp) -> ASGIApp:
    async def retrying(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        body = await Request(scope, receive).body()
        for attempt in range(1, ATTEMPTS):
            if await _attempt(app, scope, _replay(body, receive), send):
                return None
            await asyncio.sleep(attempt * PAUSE_SECONDS)
        return await app(scope, _replay(body, receive), send)

    return retrying


def _replay(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replaying() -> Message:
        return unread.pop() if unread else await receive()

    return replaying


async def _attempt(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> bool:
    """Make the request once. Returns False, with nothing sent, if the server was busy."""
    is_busy = False

    async def send_unless_busy(message: Message) -> None:
        nonlocal is_busy
        is_busy |= message.get("status") == HTTPStatus.SERVICE_UNAVAILABLE
        if not is_busy:
            await send(message)

    try:
        await app(dict(scope), receive, send_unless_busy)
    except Exception:
        if not is_busy:  # Starlette raises the database's error again after it has answered.
            raise
    return not is_busy
