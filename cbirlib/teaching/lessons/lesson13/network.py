"""The indexes of lesson 13."""

from cbirlib.datasets.collection import Collection
from cbirlib.descriptors.networks import MissingExtraError, ModelLoadError
from cbirlib.retrieval.building import build_index, build_indexes
from cbirlib.retrieval.index import Index


def available_indexes(photos: Collection) -> dict[str, Index]:
    """Return indexes by hsv, ehd, ensemble and dinov2, the last without re-ranking.

    If `photos` needs the network and it cannot be loaded, print the reason and omit dinov2.
    """
    indexes = build_indexes(photos, ["hsv", "ehd", "ensemble"])
    try:
        indexes.append(build_index(indexes[0].photos, "dinov2", rerank=False))
    except (MissingExtraError, ModelLoadError) as error:
        print(f"{error}\n\nThe figures below leave dinov2 out. All the exercises work without it.")
    return {index.method.name: index for index in indexes}
