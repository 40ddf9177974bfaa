from argparse import ArgumentParser
from threading import Thread

import pytest

from leafrule.cli.verbs import explore
from leafrule.teaching.explorer.questions import Explorer
from leafrule.teaching.explorer.server import Server


@pytest.fixture
def explorer(folder):
    """Of a table, with the command's options."""

    def explorer(*arguments):
        explore.add_arguments(parser := ArgumentParser())
        return Explorer(explore.subject_of(parser.parse_args(arguments)))

    return explorer


@pytest.fixture
def serve(explorer):
    servers = []

    def serve(*arguments):
        servers.append(server := Server(explorer(*arguments)))
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return server

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()
