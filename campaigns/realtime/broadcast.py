"""Notify the screens and consoles of a campaign after a commit."""

import asyncio
from typing import TYPE_CHECKING, Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

from campaigns.projections.player.rendering import render_screen_parts

if TYPE_CHECKING:
    from campaigns.engine.context import GameContext
    from campaigns.models import Campaign

type Message = dict[str, Any]

# The number of event loop iterations that a message takes from the channel layer to a socket.
FLUSH_ITERATION_COUNT = 8

_server_loop: asyncio.AbstractEventLoop | None = None


def set_server_loop(loop: asyncio.AbstractEventLoop) -> None:
    global _server_loop
    _server_loop = loop


def get_screen_group(campaign_id: int) -> str:
    return f"screens.{campaign_id}"


def get_console_group(campaign_id: int) -> str:
    return f"consoles.{campaign_id}"


def get_user_group(user_id: int) -> str:
    return f"users.{user_id}"


def build_screen_message(campaign: Campaign, context: GameContext | None = None) -> Message:
    """A screen that connected with a code other than the message's `code` is disconnected."""
    return {
        "type": "show_screen",
        "revision": campaign.revision,
        "code": "" if campaign.is_archived else campaign.player_code,
        "parts": render_screen_parts(campaign, context),
    }


def broadcast_state(campaign: Campaign, context: GameContext | None = None, exclude_client_id: str = "") -> None:
    """Send the players' view, rendered once, to every screen, and the new revision to every console.

    A console fetches its own view, so none is rendered here. `exclude_client_id` has one in its response.
    """
    notification = {"type": "notify_revision", "revision": campaign.revision, "exclude_client_id": exclude_client_id}
    _send_messages(
        {
            get_screen_group(campaign.pk): build_screen_message(campaign, context),
            get_console_group(campaign.pk): notification,
        }
    )


def disconnect_consoles(user_id: int) -> None:
    """Close each console socket of `user_id` whose session is no longer valid."""
    _send_messages({get_user_group(user_id): {"type": "verify_session"}})


def _send_messages(messages_by_group: dict[str, Message]) -> None:
    # On a request or job thread, async_to_sync would start a loop of its own, which cannot wake the consumers' loop.
    if _server_loop and _server_loop.is_running():
        asyncio.run_coroutine_threadsafe(_send_to_groups(messages_by_group), _server_loop).result()
    else:
        async_to_sync(_send_to_groups)(messages_by_group)


async def _send_to_groups(messages_by_group: dict[str, Message]) -> None:
    channel_layer = get_channel_layer()
    assert channel_layer
    for group, message in messages_by_group.items():
        await channel_layer.group_send(group, message)
    # Let the frames leave before the request's thread takes the GIL back to render the console.
    for _ in range(FLUSH_ITERATION_COUNT):
        await asyncio.sleep(0)
