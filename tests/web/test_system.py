"""What differs between laptops: ports, descriptors, adapters, priorities and processes."""

import asyncio
import resource
import socket
from functools import partial
from threading import Thread
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from tornado.httpclient import HTTPClientError
from tornado.netutil import bind_sockets
from tornado.web import Application

from protocol import Client, in_a_loop
from serving import COMMAND, Server
from umap_lab.core.types import InputError
from umap_lab.lab.progress import LimitedJob, OutOfTime
from umap_lab.web import sockets, workers
from umap_lab.web.addresses import local_addresses

JOBS = """
import os, time

def own_id(progress):
    print("A library may print.")
    return os.getpid()

def end(signal, progress):
    os.kill(os.getpid(), signal)

def spin(progress):
    while True:
        pass

def run_on(positions, progress):
    while True:
        progress(0.5, positions)
        time.sleep(0.01)
"""


@pytest.fixture
def jobs(tmp_path, monkeypatch):
    (tmp_path / "sample_jobs.py").write_text(JOBS)
    monkeypatch.syspath_prepend(tmp_path)
    return __import__("sample_jobs")


@pytest.fixture
def lane():
    lane = workers.Lane(only_when_idle=False)
    yield lane
    lane.dismiss_idle()


def ignore(report):
    pass


def test_a_worker_that_died_while_idle_is_replaced_without_a_word(jobs, lane):
    first = lane.run(jobs.own_id, ignore)
    assert lane.run(jobs.own_id, ignore) == first
    lane.idle[0].process.kill()
    lane.idle[0].process.wait()
    assert lane.run(jobs.own_id, ignore) != first


@pytest.mark.parametrize(("signal", "words"), [(9, "lack of memory"), (15, "ended unexpectedly")])
def test_only_a_killed_job_is_blamed_on_memory(jobs, lane, signal, words):
    with pytest.raises(InputError, match=words):
        lane.run(partial(jobs.end, signal), ignore)
    assert lane.run(jobs.own_id, ignore) and lane.free_places == workers.PLACES


def test_a_job_reports_its_map_and_stops_when_it_is_not_wanted(jobs, lane):
    def watch(report):
        if report.positions is not None:
            raise LookupError(report.positions.tolist())

    with pytest.raises(LookupError, match=r"\[\[1.0, 0.0\], \[0.0, 1.0\]\]"):
        lane.run(partial(jobs.run_on, np.eye(2)), watch)
    assert lane.run(jobs.own_id, ignore) == lane.idle[0].process.pid


def test_a_job_that_never_reports_is_ended_at_its_limit_and_its_place_is_free_again(jobs, lane):
    first = lane.run(LimitedJob(jobs.own_id, 60), ignore)
    with pytest.raises(OutOfTime, match=r"0\.2 seconds"):
        lane.run(LimitedJob(jobs.spin, 0.2), ignore)
    assert not psutil.pid_exists(first) and lane.free_places == workers.PLACES
    assert lane.run(jobs.own_id, ignore) != first


def test_many_jobs_share_a_few_workers(jobs, lane):
    ids = []
    askers = [Thread(target=lambda: ids.append(lane.run(jobs.own_id, ignore))) for _ in range(12)]
    for asker in askers:
        asker.start()
    for asker in askers:
        asker.join()
    assert len(ids) == 12 and len(set(ids)) <= workers.PLACES


def test_workers_are_started_ahead_of_need_but_never_too_many(jobs, lane):
    for _ in range(10):
        lane.prepare(100)
    ready = [worker.process.pid for worker in lane.idle]
    assert len(ready) == workers.PLACES and lane.run(jobs.own_id, ignore) in ready


def test_a_large_fit_keeps_out_of_the_way_only_when_others_are_there():
    assert workers.lane_for(100_000, open_pages=30) is workers.SLOW_LANE
    assert (
        workers.lane_for(100_000, open_pages=1) is workers.lane_for(500, open_pages=30) is workers.QUICK_LANE
    )


def test_a_worker_lowers_its_priority_from_any_start(jobs, lane, monkeypatch):
    start = workers.subprocess.Popen
    monkeypatch.setattr(
        workers.subprocess, "Popen", lambda words, **more: start(["nice", "-15", *words], **more)
    )
    assert psutil.Process(lane.run(jobs.own_id, ignore)).nice() == 19


def test_a_shared_server_will_not_hide_behind_a_plain_one(monkeypatch):
    """macOS and Windows would allow the second server's own bind."""
    monkeypatch.setattr(sockets, "bind_sockets", lambda *arguments, **named: [])
    with socket.create_server(("127.0.0.1", 0)) as plain:
        for share in (True, False):
            with pytest.raises(InputError, match="already in use"):
                sockets.listen(plain.getsockname()[1], share)


@pytest.mark.parametrize(
    "adapters",
    [
        {"en0": "192.168.1.20", "bridge100": "192.168.64.1", "utun3": "10.8.0.2"},
        {"en1": "172.20.10.2", "bridge100": "10.211.55.2", "vmenet0": "169.254.3.4"},
        {"Wi-Fi": "192.168.99.7", "VirtualBox Host-Only Network": "192.168.56.1"},
        {
            "Wi-Fi": "198.51.100.7",
            "VMware Network Adapter VMnet8": "192.168.4.2",
            "vEthernet (WSL)": "172.2.0.1",
        },
        {"Ethernet": "192.168.99.7", "Ethernet 2": "192.168.56.1"},
        {"wlp2s0": "192.168.1.9", "docker0": "172.17.0.1", "tailscale0": "100.64.0.3"},
    ],
)
def test_the_rooms_network_comes_first(adapters, monkeypatch):
    listed = dict(reversed(adapters.items())) | {"lo": "127.0.0.1"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in listed.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(listed, SimpleNamespace(isup=True)))
    first, *others = local_addresses()
    assert first == next(iter(adapters.values())) and len(others) == len(adapters) - 1


def limited(tmp_path, options):
    script = tmp_path / "limited"
    script.write_text(f'#!/bin/sh\nulimit {options}\nexec "{COMMAND}" "$@"\n')
    script.chmod(0o700)
    return Server(command=str(script))


def test_the_server_raises_a_low_limit_on_descriptors(tmp_path):
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with limited(tmp_path, "-Sn 256") as server:
        soft, _ = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft == min(hard, sockets.WANTED_DESCRIPTORS)


@in_a_loop
async def test_a_full_server_says_so_and_keeps_serving_those_it_has(tmp_path):
    with limited(tmp_path, "-n 92") as server:
        assert "up to 4 open pages" in server.said
        learners = [await Client(server.url).open("?lesson=eight-points") for _ in range(4)]
        with pytest.raises(HTTPClientError, match="503"):
            await Client(server.url).open()
        crowd = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(100)]
        await learners[0].do("predict", choice=0)
        await learners[0].edit("neighbors", 5)
        assert "Neighbors 5" in learners[0].status
        for connection in crowd:
            connection.close()


@in_a_loop
async def test_an_idle_connection_is_closed(monkeypatch):
    monkeypatch.setattr(sockets, "IDLE_SECONDS", 0.05)
    server = sockets.BoundedServer(Application(), sockets.Connections(100))
    server.add_sockets(listening := bind_sockets(0, "127.0.0.1"))
    reader, writer = await asyncio.open_connection(*listening[0].getsockname())
    assert await asyncio.wait_for(reader.read(), 30) == b""
    writer.close()
    server.stop()
