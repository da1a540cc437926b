"""The unmasked image under a GM's map."""

from hashlib import blake2b

import msgspec

from campaigns.engine.context import GameContext
from campaigns.engine.images.lookup import list_traced_rooms
from campaigns.engine.images.state import MapImage
from campaigns.maps.pictures import add_pictures
from campaigns.maps.pieces import get_placement
from campaigns.maps.scenes import MapView, Picture


def create_gm_picture(image: MapImage) -> Picture:
    placement = get_placement(image)
    version = blake2b(msgspec.json.encode(placement), digest_size=6).hexdigest()
    return Picture(f"map-images/{image.id}/{version}.webp", placement.box)


def add_gm_picture(context: GameContext, view: MapView, image: MapImage | None) -> MapView:
    return add_pictures(view, image, [create_gm_picture(image)], list_traced_rooms(context, image)) if image else view
