import asyncio
from concurrent.futures import ThreadPoolExecutor

from channels.layers import get_channel_layer

from campaigns.realtime import broadcast


def test_message_from_a_request_thread_is_sent_on_the_server_loop(monkeypatch):
    sending_loops = []

    async def record_loop(group, message):
        sending_loops.append(asyncio.get_running_loop())

    async def send_from_thread():
        broadcast.set_server_loop(loop := asyncio.get_running_loop())
        await loop.run_in_executor(None, broadcast.disconnect_consoles, 1)
        return loop

    monkeypatch.setattr(get_channel_layer(), "group_send", record_loop)
    # Playwright may be running a loop on the main thread.
    with ThreadPoolExecutor() as executor:
        server_loop = executor.submit(asyncio.run, send_from_thread()).result()
    assert sending_loops == [server_loop]
