import asyncio
import threading
import time
from contextlib import AsyncExitStack

import pytest
from channels.testing import HttpCommunicator
from django.db import connections
from django.http import FileResponse, StreamingHttpResponse
from django.urls import path

from crawl.asgi import application
from crawl.server import scheduler as scheduler_module
from crawl.server.scheduler import MAX_OPEN_TASK_COUNT, QueueFullError, Scheduler

urlpatterns = [
    path("file/", lambda request: FileResponse(open(__file__, "rb"))),  # noqa: PTH123, SIM115
    path("stream/", lambda request: StreamingHttpResponse(b"x" * 1000 for _ in range(1000))),
]


async def run_task(scheduler, quota_key, function=lambda: "done", address="a"):
    async with asyncio.timeout(20), scheduler.run_with_quota(quota_key, address, function) as result:
        return result


async def fetch_response(url):
    communicator = HttpCommunicator(application, "GET", url, headers=[(b"host", b"localhost")])
    await communicator.send_input({"type": "http.request"})
    messages = [await communicator.receive_output(10), await communicator.receive_output(10)]
    while messages[-1].get("more_body"):
        messages.append(await communicator.receive_output(10))
    await communicator.wait()
    return messages[0]["status"], b"".join(message.get("body", b"") for message in messages)


def test_link_that_has_used_its_cpu_time_waits_while_others_run(monkeypatch):
    cpu_times = iter(range(0, 1000, 100))
    monkeypatch.setattr(time, "thread_time", lambda: next(cpu_times))

    async def run_scenario():
        scheduler = Scheduler()
        await run_task(scheduler, "busy")
        waiting_task = asyncio.create_task(run_task(scheduler, "busy"))
        await asyncio.sleep(0)
        assert await run_task(scheduler, "other") == await scheduler.run_for_gm(lambda: "done") == "done"
        assert not waiting_task.done()

    asyncio.run(run_scenario())


def test_queue_is_bounded_and_served_round_robin_by_address(monkeypatch):
    monkeypatch.setattr(scheduler_module, "MAX_QUEUED_TASK_COUNT", 4)

    async def run_scenario():
        scheduler, order = Scheduler(), []
        async with AsyncExitStack() as unread_responses:
            for _ in range(MAX_OPEN_TASK_COUNT):
                await unread_responses.enter_async_context(scheduler.run_with_quota("link", "a", list))
            tasks = [
                asyncio.create_task(run_task(scheduler, "link", lambda name=name: order.append(name), name))
                for name in "aaab"
            ]
            await run_task(scheduler, "other")
            assert order == []
            with pytest.raises(QueueFullError):
                await run_task(scheduler, "link")
        await asyncio.gather(*tasks)
        assert order == list("abaa")

    asyncio.run(run_scenario())


def test_requests_reuse_threads_and_database_connections(transactional_db, monkeypatch):
    wrapper_class, threads, driver_connections = type(connections["default"]), set(), set()
    create_cursor = wrapper_class.create_cursor

    def record_cursor(wrapper, *arguments):
        threads.add(threading.current_thread())
        driver_connections.add(wrapper.connection)
        return create_cursor(wrapper, *arguments)

    monkeypatch.setattr(wrapper_class, "create_cursor", record_cursor)
    assert [asyncio.run(fetch_response("/health/")) for _ in range(20)] == [(200, b"ok")] * 20
    assert len(driver_connections) == len(threads) <= scheduler_module.ANONYMOUS_THREAD_COUNT


@pytest.mark.urls(__name__)
def test_file_and_streaming_responses_arrive_whole(transactional_db):
    assert asyncio.run(fetch_response("/stream/")) == (200, b"x" * 1_000_000)
    assert b"def test_file_and_streaming_responses_arrive_whole" in asyncio.run(fetch_response("/file/"))[1]
