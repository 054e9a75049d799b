"""Edited copies of photos with known sources, for measuring a duplicate finder."""

import io
from collections.abc import Callable, Sequence
from functools import partial, reduce
from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from cbirlib.io.images import INDEX_MAX_SIDE, read_image

type Picture = PIL.Image.Image
type Random = np.random.Generator
type Edit = Callable[[Picture, Random], Picture]

# There are few captions, so that different photos share one.
CAPTIONS = [("WHEN YOU SEE IT", "EVERY SINGLE TIME"), ("", "Summer sale: 50% off")]


def _resize(image: Picture, random: Random, sides: tuple[int, int]) -> Picture:
    side = int(random.integers(*sides))
    return ImageOps.contain(image, (side, side), PIL.Image.Resampling(int(random.integers(1, 4))))


def _recompress(image: Picture, random: Random, qualities: tuple[int, int]) -> Picture:
    image.save(file := io.BytesIO(), "JPEG", quality=int(random.integers(*qualities)))
    return PIL.Image.open(file)


def _shift_hue(image: Picture, random: Random) -> Picture:
    hsv = np.array(image.convert("HSV"))
    hsv[..., 0] += np.uint8(random.integers(20, 236))
    return PIL.Image.frombytes("HSV", image.size, hsv.tobytes()).convert("RGB")


def _change_gamma(image: Picture, random: Random) -> Picture:
    gamma = random.uniform(1.4, 2.2) ** random.choice([-1, 1])
    return image.point(lambda level: round(255 * (level / 255) ** gamma))


def _enhance(image: Picture, random: Random) -> Picture:
    for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        image = enhancer(image).enhance(random.uniform(0.6, 1.6))
    return image


def _turn(image: Picture, random: Random) -> Picture:
    return image.rotate(90 * int(random.integers(1, 4)), expand=True)


def _tilt(image: Picture, random: Random) -> Picture:
    angle = random.uniform(2, 20) * random.choice([-1, 1])
    expand, fill = bool(random.integers(2)), str(random.choice(["black", "white"]))
    return image.rotate(
        angle, PIL.Image.Resampling(int(random.choice([0, 3]))), expand, fillcolor=fill
    )


def _crop(image: Picture, random: Random, fractions: tuple[float, float]) -> Picture:
    size = random.uniform(*fractions, 2) * image.size
    corner = random.random(2) * (image.size - size)
    left, top, right, bottom = map(round, [*corner, *(corner + size)])
    return image.crop((left, top, right, bottom))


def _pad(image: Picture, random: Random, colour: str | None) -> Picture:
    factors = random.permutation([random.uniform(1.2, 1.8), float(random.choice([1, 1.25]))])
    width, height = map(round, factors * image.size)
    if colour:
        canvas = PIL.Image.new("RGB", (width, height), colour)
    else:
        canvas = ImageOps.fit(image, (width, height)).filter(ImageFilter.GaussianBlur(width / 40))
    canvas.paste(image, ((width - image.width) // 2, (height - image.height) // 2))
    return canvas


def _add_caption(image: Picture, random: Random) -> Picture:
    image = image.copy()
    font = ImageFont.load_default(min(image.width / 11, image.height / 7))
    for text, y in zip(CAPTIONS[random.integers(len(CAPTIONS))], (0.1, 0.9), strict=True):
        centre, outline = (image.width / 2, y * image.height), max(1, image.width // 150)
        ImageDraw.Draw(image).text(
            centre, text, "white", font, "mm", stroke_width=outline, stroke_fill="black"
        )
    return image


def _add_banner(image: Picture, random: Random) -> Picture:
    image, top = image.copy(), round(image.height * random.choice([0.75, 0.85]))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(image.width / 14)
    draw.rectangle((0, top, *image.size), "navy")
    draw.text((image.width / 2, (top + image.height) / 2), "BREAKING NEWS", "white", font, "mm")
    return image


def _add_watermark(image: Picture, random: Random) -> Picture:
    mask, font = PIL.Image.new("L", image.size), ImageFont.load_default(image.width / 7)
    opacity = int(random.integers(70, 140))
    for y in (0.25, 0.5, 0.75):
        ImageDraw.Draw(mask).text((mask.width / 2, y * mask.height), "SAMPLE", opacity, font, "mm")
    return PIL.Image.composite(PIL.Image.new("RGB", image.size, "white"), image, mask.rotate(25))


def _combine(image: Picture, random: Random, edit_count: int) -> Picture:
    kinds = random.choice(list(EDITS)[:-1], edit_count, replace=False)
    # A thumbnail or a heavy crop that is then reduced again leaves too few pixels to recognise.
    edits = [
        [edit for name, edit in EDITS[kind].items() if name not in ("thumbnail", "half crop")]
        for kind in kinds
    ]
    return reduce(lambda edited, e: e[random.integers(len(e))](edited, random), edits, image)


EDITS: dict[str, dict[str, Edit]] = {
    "resized": {
        "resize": partial(_resize, sides=(128, 600)),
        "thumbnail": partial(_resize, sides=(48, 100)),
        "squash": lambda image, _: image.resize((image.height, image.width * 3 // 4)),
    },
    "recompressed": {
        "JPEG 20 to 60": partial(_recompress, qualities=(20, 61)),
        "JPEG 10": partial(_recompress, qualities=(10, 11)),
    },
    "recoloured": {
        "grey": lambda image, _: image.convert("L").convert("RGB"),
        "sepia": lambda image, _: ImageOps.colorize(image.convert("L"), "#2b1700", "#ffe9c0"),
        "hue": _shift_hue,
        "gamma": _change_gamma,
        "contrast": _enhance,
    },
    "mirrored": {
        "mirror": lambda image, _: ImageOps.mirror(image),
        "flip": lambda image, _: ImageOps.flip(image),
    },
    "turned": {
        "quarter turn": _turn,
        "tilt": _tilt,
    },
    "cropped": {
        "crop": partial(_crop, fractions=(0.65, 0.95)),
        "half crop": partial(_crop, fractions=(0.5, 0.65)),
    },
    "padded": {
        "black padding": partial(_pad, colour="black"),
        "white padding": partial(_pad, colour="white"),
        "blurred padding": partial(_pad, colour=None),
    },
    "captioned": {"meme": _add_caption, "banner": _add_banner, "watermark": _add_watermark},
    "combined": {
        "two edits": partial(_combine, edit_count=2),
        "three edits": partial(_combine, edit_count=3),
    },
}
"""The edits of each kind, by name. Each draws its strength from the generator."""


def plant_copies(
    originals: Sequence[Path],
    output_directory: Path,
    *,
    source_count: int,
    copy_count: int = 3,
    seed: int = 0,
) -> None:
    """Write the originals, and edited copies of some, as `SOURCE/original` and `SOURCE/EDIT`.

    Each photo's class in the resulting collection is therefore its source.

    Parameters
    ----------
    originals
        Photos that are not copies of each other.
    output_directory
        Where to write. Every photo is reduced to 512 pixels first.
    source_count, copy_count
        The number of originals that are copied, and the number of copies of each, at most 9.
    seed
        Seed of the choice of sources and edits.
    """
    random = np.random.default_rng(seed)
    sources = set(random.choice(len(originals), source_count, replace=False).tolist())
    for number, path in enumerate(originals):
        image = PIL.Image.fromarray(read_image(path, max_side=INDEX_MAX_SIDE))
        versions = {"original": image}
        for kind in random.choice(list(EDITS), copy_count * (number in sources), replace=False):
            name = str(random.choice(list(EDITS[kind])))
            versions[name] = EDITS[kind][name](image, random)
        (directory := output_directory / f"{number:05}").mkdir(parents=True)
        for name, version in versions.items():
            version.save(directory / f"{name}.jpg", quality=90)
