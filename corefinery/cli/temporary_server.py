"""A Prefect server that lasts as long as its standard input is open, so no kill can orphan it.

It prints its address at once, and then takes seconds to start. Requests wait in the meantime.
"""

import asyncio
import os
import socket
import sys
import threading

_SETTINGS = {
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_UI_ENABLED": "false",
}


def main() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/api", flush=True)
    os.environ.update(_SETTINGS)

    import uvicorn
    from filelock import FileLock
    from prefect.server.api.server import create_app
    from prefect.settings import get_current_settings

    server = uvicorn.Server(uvicorn.Config(create_app(ephemeral=True), log_level="error"))

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        server.should_exit = True

    async def serve() -> None:
        # Two servers that migrate one database at the same time would both fail.
        with FileLock(get_current_settings().home / "corefinery-migration.lock"):
            serving = asyncio.create_task(server.serve([listener]))
            while not server.started and not serving.done():
                await asyncio.sleep(0.05)
        await serving

    threading.Thread(target=stop_with_parent, daemon=True).start()
    asyncio.run(serve())


if __name__ == "__main__":
    main()
