"""The widgets of lesson 02."""

from functools import lru_cache, partial
from typing import Any

from cbirlib.datasets.collection import Collection
from cbirlib.regions import REGION_NAMES, area_coefficients, mean_colours
from cbirlib.teaching.controls import CollectionMenu, PhotoPicker, menu, slider, steps
from cbirlib.teaching.explorer import Explorer
from cbirlib.teaching.lessons.lesson02.figures import draw_partition
from cbirlib.teaching.panels import Meters, Picture
from cbirlib.teaching.searcher import Searcher, region_index

BORDERS = {"1/32": 1 / 32, "1/16": 1 / 16, "1/8": 1 / 8, "1/4": 1 / 4, "1/3": 1 / 3, "7/16": 7 / 16}
PRESETS = {
    "Equal": (1, 1, 1, 1, 1),
    "By area": (0.7, 0.7, 0.7, 0.7, 3.6),
    "Centre only": (0, 0, 0, 0, 5),
    "Borders only": (1, 1, 1, 1, 0),
    "Top only": (5, 0, 0, 0, 0),
}


def partition_explorer(photos: Collection) -> Explorer:
    """A photo's regions, their mean colours and their area coefficients."""

    def draw(photos: Collection, photo: int, partition: str, border: float) -> list[Any]:
        outlined, mean_image = draw_partition(photos.image(photo), partition, border)
        areas = area_coefficients(partition=partition, border=border)
        return [
            [Picture(outlined, "the regions", 320), Picture(mean_image, "their mean colours", 320)],
            Meters(
                {
                    "Coefficient of the centre": areas[-1],
                    f"Coefficient of each of the other {len(areas) - 1}": areas[0],
                }
            ),
        ]

    collection = CollectionMenu(photos)
    controls = {
        "photos": collection,
        "photo": PhotoPicker(collection, "horse", label="Photo"),
        "partition": menu("Partition", list(REGION_NAMES)),
        "border": steps("Border", BORDERS, 1 / 8),
    }
    return Explorer("Ways to cut a photo", draw, controls)


@lru_cache(maxsize=8)
def get_region_searcher(photos: Collection) -> Searcher:
    """Return a searcher by L1 on five mean YCbCr colours, with one part for each region."""
    return Searcher(region_index(photos, partial(mean_colours, space="ycbcr"), "l1"))


def weight_explorer(photos: Collection) -> Explorer:
    """Search by five mean colours. The sliders only recombine stored distances."""
    sliders = {name: slider(name.title(), 1.0, 0, 5, 0.1) for name in REGION_NAMES["pinwheel"]}

    def draw(photos: Collection, query: int, **weights: float) -> list[Any]:
        searcher = get_region_searcher(photos)
        return searcher.panels(query, 10, list(weights.values()), scales=sum(weights.values()))

    def apply_preset(weights: tuple[float, ...]) -> None:
        for control, weight in zip(sliders.values(), weights, strict=True):
            control.value = weight

    collection = CollectionMenu(photos)
    controls = {"photos": collection, "query": PhotoPicker(collection, "duck"), **sliders}
    buttons = {name: partial(apply_preset, weights) for name, weights in PRESETS.items()}
    return Explorer("A weight for each region", draw, controls, buttons=buttons)
