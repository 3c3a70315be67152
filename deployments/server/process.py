"""A Prefect server that lasts as long as its standard input is open, so no kill can orphan it.

It prints its address at once, and then takes seconds to start. Requests wait in the meantime.
Given a host and a port, it also has the UI and the scheduler.
"""

import asyncio
import errno
import os
import socket
import sys
import threading

from corefinery.deployments.importing import long_lived

_SETTINGS = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
}
_UI_SETTINGS = {
    # Relative, so that the UI works under any name and through a forwarded port.
    "PREFECT_SERVER_UI_API_URL": "/api",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is taken. Choose another with --port, or, if a Prefect server has "
                f"it, join that with PREFECT_API_URL=http://{host}:{port}/api."
            )
        sys.exit(f"Cannot listen on {host}:{port}: {os.strerror(error.errno or 0)}.")
    # asyncio does this only for sockets of its own making. Without it, answers wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def main() -> None:
    is_full = len(sys.argv) > 1
    listener = _listen(sys.argv[1], int(sys.argv[2])) if is_full else _listen("127.0.0.1", 0)
    host, port = listener.getsockname()
    origin = f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
    print(f"{origin}/api", flush=True)
    # By default, any page that the user's browser opens could use the API, and so run code.
    defaults = {"PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": origin}
    for variable, value in (defaults | _SETTINGS | (_UI_SETTINGS if is_full else {})).items():
        os.environ.setdefault(variable, value)

    with long_lived():
        import uvicorn
        from filelock import FileLock
        from prefect.server.api.server import create_app
        from prefect.settings import get_current_settings

        from corefinery.deployments.server.busy_retry import retry_when_busy

        app = retry_when_busy(create_app(ephemeral=not is_full))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=2))

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        server.should_exit = True

    async def serve() -> None:
        # Two servers that migrate one database at the same time would both fail.
        with FileLock(get_current_settings().home / "corefinery-migration.lock"), long_lived():
            serving = asyncio.create_task(server.serve([listener]))
            while not server.started and not serving.done():
                await asyncio.sleep(0.05)
        await serving

    threading.Thread(target=stop_with_parent, daemon=True).start()
    asyncio.run(serve())


if __name__ == "__main__":
    main()
