"""Assigns requests to threads so that anonymous traffic cannot delay a GM.

All threads share the GIL, so separate pools are not enough. Anonymous requests are also limited to a share of CPU
time for each quota key (a player link, or else a client address), and they yield while a GM's request is running.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

GM_THREAD_COUNT = 8
# More than the job workers, on which a thread may block.
ANONYMOUS_THREAD_COUNT = 4
CPU_SHARE = 0.2
BURST_CPU_SECONDS = 0.5
MAX_QUEUED_TASK_COUNT = 512
# A task stays open until its response is sent, so this bounds the unread downloads of one quota key.
MAX_OPEN_TASK_COUNT = 8
# Bounded, so that a server whose GMs are never idle still serves players.
MAX_YIELD_SECONDS = 0.1


class QueueFullError(Exception):
    pass


@dataclass(eq=False)
class Task:
    function: Callable[[], Any]
    future: Future[Any] = field(default_factory=Future)


@dataclass
class Quota:
    """A token bucket of CPU time, and the tasks that wait for it."""

    tasks_by_address: dict[str, deque[Task]] = field(default_factory=dict)
    open_tasks: set[Task] = field(default_factory=set)
    is_running: bool = False
    refill_time: float = 0  # The monotonic time at which the bucket is full again.

    @property
    def is_runnable(self) -> bool:
        return bool(self.tasks_by_address) and not self.is_running and len(self.open_tasks) < MAX_OPEN_TASK_COUNT

    def pop_task(self) -> Task:
        """Take tasks round-robin by address, so that one device does not starve the others on its link."""
        address = next(iter(self.tasks_by_address))
        tasks = self.tasks_by_address.pop(address)
        task = tasks.popleft()
        if tasks:
            self.tasks_by_address[address] = tasks
        return task


class Scheduler:
    def __init__(self) -> None:
        self.gm_executor = ThreadPoolExecutor(GM_THREAD_COUNT, thread_name_prefix="gm-request")
        self.gm_request_count = 0
        self.gm_idle = threading.Event()
        self.gm_idle.set()
        self.quotas: dict[str, Quota] = {}
        self.condition = threading.Condition()
        for _ in range(ANONYMOUS_THREAD_COUNT):
            threading.Thread(target=self.run_tasks, name="anonymous-request", daemon=True).start()

    async def run_for_gm[T](self, function: Callable[[], T]) -> T:
        self.gm_request_count += 1
        self.gm_idle.clear()
        try:
            return await asyncio.wrap_future(self.gm_executor.submit(function))
        finally:
            self.gm_request_count -= 1
            if not self.gm_request_count:
                self.gm_idle.set()

    @asynccontextmanager
    async def run_with_quota[T](self, quota_key: str, address: str, function: Callable[[], T]) -> AsyncIterator[T]:
        """Yield the result of `function`. The task counts as open until the block exits."""
        task = Task(function)
        with self.condition:
            quota = self.quotas.setdefault(quota_key, Quota())
            if sum(map(len, quota.tasks_by_address.values())) >= MAX_QUEUED_TASK_COUNT:
                raise QueueFullError(quota_key)
            quota.tasks_by_address.setdefault(address, deque()).append(task)
            self.condition.notify()
        try:
            yield await asyncio.wrap_future(task.future)
        finally:
            with self.condition:
                task.future.cancel()
                quota.open_tasks.discard(task)
                self.condition.notify()

    def yield_to_gm(self) -> None:
        self.gm_idle.wait(MAX_YIELD_SECONDS)

    def run_tasks(self) -> None:
        while True:
            self.run_task(*self.take_task())

    def run_task(self, quota: Quota, task: Task) -> None:
        self.yield_to_gm()
        start_cpu_time = time.thread_time()
        try:
            task.future.set_result(task.function())
        except Exception as error:
            task.future.set_exception(error)
        with self.condition:
            cpu_seconds = time.thread_time() - start_cpu_time
            quota.refill_time = max(quota.refill_time, time.monotonic()) + cpu_seconds / CPU_SHARE
            quota.is_running = False

    def take_task(self) -> tuple[Quota, Task]:
        """Block until some quota has both a task and CPU time."""
        with self.condition:
            while True:
                now = time.monotonic()
                self.quotas = {
                    key: quota
                    for key, quota in self.quotas.items()
                    if quota.tasks_by_address or quota.open_tasks or quota.is_running or quota.refill_time > now
                }
                runnable_quotas = [quota for quota in self.quotas.values() if quota.is_runnable]
                if not runnable_quotas:
                    self.condition.wait()
                    continue
                quota = min(runnable_quotas, key=lambda quota: quota.refill_time)
                if (delay := quota.refill_time - BURST_CPU_SECONDS / CPU_SHARE - now) > 0:
                    self.condition.wait(delay)
                elif (task := quota.pop_task()).future.set_running_or_notify_cancel():
                    quota.is_running = True
                    quota.open_tasks.add(task)
                    return quota, task


scheduler = Scheduler()
