"""Configures Waitress for the concurrent requests of a whole class."""

import copy
import logging
import socket

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from lti_app.errors import SettingsError
from lti_app.settings import Settings
from lti_app.web.rate_limits import MAX_UPLOAD_REQUEST_BYTES, is_teachers_upload


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """Return False while a request thread sends its response. Waitress's loop would spin and hold the GIL."""
        is_sent_by_thread = bool(self.requests) and self.total_outbufs_len <= self.adj.outbuf_high_watermark
        return super().writable() and not is_sent_by_thread


def _create_channel_class(app: Flask) -> type[HTTPChannel]:
    """Return a channel class that raises the body limit for a teacher's upload.

    Waitress buffers the whole body before `app` is called, so the decision is made from the headers.
    """

    class Parser(HTTPRequestParser):
        path: str  # set by `parse_header`; missing from the type stubs

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            may_exceed_limit = self.chunked or self.content_length >= self.adj.max_request_body_size
            if may_exceed_limit and self._is_teachers_upload():
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = MAX_UPLOAD_REQUEST_BYTES + 1

        def _is_teachers_upload(self) -> bool:
            environ = {f"HTTP_{name}": value for name, value in self.headers.items()} | {
                "REQUEST_METHOD": self.command,
                "PATH_INFO": self.path,
                "SERVER_NAME": "localhost",
                "wsgi.url_scheme": "http",
            }
            with app.request_context(environ):
                return is_teachers_upload()

    class Channel(_Channel):
        parser_class = Parser

    return Channel


def open_listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SettingsError(f"Cannot listen on port {port}: {error.strerror}. Try another --port.") from error


def create_web_server(app: Flask, listener: socket.socket, settings: Settings) -> BaseWSGIServer:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # requests queue up when a class starts a quiz
    server = create_server(
        app,
        sockets=[listener],
        threads=8,
        connection_limit=1000,
        asyncore_use_poll=True,
        max_request_body_size=2 * app.config["MAX_CONTENT_LENGTH"],
        trusted_proxy=settings.proxy,
        trusted_proxy_headers="x-forwarded-for",
    )
    assert isinstance(server, BaseWSGIServer)  # there is one socket
    server.channel_class = _create_channel_class(app)
    return server
