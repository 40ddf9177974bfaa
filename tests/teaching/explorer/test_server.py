import json
import os
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

TOP = Path(__file__).resolve().parents[3]


def get(port, path, host=None, method="GET"):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request(method, path, headers={} if host is None else {"Host": host})
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response.status, text


@pytest.fixture
def server(serve, sample):
    return serve(sample("tennis"))


def test_it_listens_on_loopback_and_each_run_has_its_own_secret(server, serve):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert serve("tennis.data").secret != server.secret


def test_it_wants_the_whole_secret(server):
    for path in ("/", "/lesson", f"/{server.secret[:-1]}/", f"/{server.secret}x/lesson", "//"):
        assert get(server.port, path) == (
            403,
            "use the whole address that leafrule explore printed",
        )
    assert "<h1>tennis.data</h1>" in get(server.port, f"/{server.secret}/")[1]


def test_it_answers_only_to_its_own_names(server):
    port, path = server.port, f"/{server.secret}/about"
    for host in (f"example.test:{port}", f"localhost.example.test:{port}", "localhost", ""):
        assert get(port, path, host)[0] == 403
    assert get(port, path, f"localhost:{port}")[0] == 200


def test_a_bad_request_gets_its_cause_and_the_server_goes_on(server):
    for question, cause in {
        "tennis.data": "there is no question",
        "../tennis.data": "there is no question",
        "node/N": "there is no question",
        "node/-1": "there is no question",
        "node/99": "no node 99",
        "row/0": "no row 0",
        "cuts/0/0": "not a number",
        "regions/7/8": "not a number",
        "lesson?{": "must be JSON",
        "lesson?" + "[" * 20_000: "must be JSON",
        "lesson?3": "must be a list",
    }.items():
        status, text = get(server.port, f"/{server.secret}/{question}")
        assert (status, cause in text) == (400, True), question
    assert get(server.port, f"/{server.secret}/", method="DELETE")[0] == 501
    assert len(json.loads(get(server.port, f"/{server.secret}/lesson")[1])["leaves"]) == 5


def test_a_port_that_is_taken_is_named(server, refused):
    message = refused("explore", "tennis.data", "--port", server.port)
    assert f"cannot listen on port {server.port}" in message


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
def test_the_command_opens_the_address_that_it_prints_and_ctrl_c_stops_it(sample):
    script = (
        "import signal, sys, webbrowser; from leafrule.cli.main import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"  # A background job ignores it.
        "webbrowser.open = lambda address: print(address, flush=True); sys.exit(main())"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script, "explore", sample("tennis")],
        env=os.environ | {"PYTHONPATH": str(TOP)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = urlsplit(printed := process.stdout.readline())
            assert process.stdout.readline() == printed
            assert get(address.port, address.path)[0] == 200
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
            assert process.stderr.read().endswith("Ctrl-C stops the server.\n")
        finally:
            process.kill()
