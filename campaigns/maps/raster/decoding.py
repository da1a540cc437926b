"""Decodes an uploaded file to upright sRGB pixels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from campaigns.engine.images.state import MAX_IMAGE_MEGAPIXELS

type Pixels = NDArray[Any]

FORMATS = ("PNG", "JPEG", "WEBP")
MAX_HANDOUT_SIZE = 2048
WEBP_QUALITY = 88


class ImageFormatError(ValueError):
    pass


@contextmanager
def translate_errors() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except ImageFormatError:
        raise
    except UnidentifiedImageError:
        raise ImageFormatError("The file is not a PNG, JPEG or WebP image.") from None
    except Image.DecompressionBombError:
        raise ImageFormatError(f"An image can have at most {MAX_IMAGE_MEGAPIXELS} megapixels, got far more.") from None
    except OSError, SyntaxError, ValueError:
        raise ImageFormatError("The image is truncated or damaged. Export or download it again.") from None


def decode_image(content: bytes) -> Image.Image:
    """Return an RGB or RGBA image. The pixel count is checked before any pixel is decoded."""
    with translate_errors():
        image: Image.Image = Image.open(BytesIO(content), formats=FORMATS)
        if image.width * image.height > MAX_IMAGE_MEGAPIXELS * 1_000_000:
            size = f"{image.width:,} by {image.height:,} pixels"
            raise ImageFormatError(f"An image can have at most {MAX_IMAGE_MEGAPIXELS} megapixels, got {size}.")
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):
            # `convert` would clip 16-bit values instead of scaling them.
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        mode = "RGBA" if image.has_transparency_data else "RGB"
        if (profile := image.info.get("icc_profile")) and image.mode in (mode, "CMYK"):
            with suppress(ImageCms.PyCMSError):
                target_profile = ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, BytesIO(profile), target_profile, outputMode=mode) or image
        return image if image.mode == mode else image.convert(mode)


def decode_map(content: bytes) -> Pixels:
    """Return RGB pixels. Transparent parts become white, because maps are drawn in dark ink."""
    image = decode_image(content)
    if image.mode == "RGBA":
        background = Image.new("RGB", image.size, "white")
        background.paste(image, mask=image)
        image = background
    return np.asarray(image)


def encode_webp(image: Image.Image) -> bytes:
    """Pillow writes EXIF, XMP and ICC data to WebP only if they are passed as options, so there is no metadata."""
    output = BytesIO()
    image.save(output, "WEBP", quality=WEBP_QUALITY, method=0)
    return output.getvalue()


def encode_handout(content: bytes) -> tuple[bytes, tuple[int, int]]:
    """Return a WebP file of screen size, and that size."""
    image = decode_image(content)
    image.thumbnail((MAX_HANDOUT_SIZE, MAX_HANDOUT_SIZE))
    return encode_webp(image), image.size
