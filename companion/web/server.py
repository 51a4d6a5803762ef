"""Running the app on sockets that are open already."""

import socket
from types import FrameType

import uvicorn

from companion.web.app import create_app
from companion.web.site import Site


class Server(uvicorn.Server):
    def __init__(self, site: Site) -> None:
        config = uvicorn.Config(
            create_app(site),
            loop="asyncio",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,  # an address may hold a key
            proxy_headers=False,  # the guard has to see who really connects
            server_header=False,
            timeout_keep_alive=60,
        )
        super().__init__(config)
        self.site = site

    def serve_on(self, sockets: list[socket.socket]) -> None:
        """Serve until a signal or `stop`."""
        try:
            self.run(sockets)
        finally:
            self.site.close()

    def stop(self) -> None:
        self.site.is_closing = self.should_exit = True

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.force_exit = self.should_exit  # a second Ctrl-C waits for nothing
        self.stop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Hang up first, or a sound that is being sent would hold the server open for minutes."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
