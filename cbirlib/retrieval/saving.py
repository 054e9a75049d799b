"""Write an index to one file. docs/index-files.md describes the format."""

from cbirlib.datasets.collection import Collection
from cbirlib.io.images import PathLike, expand_path
from cbirlib.io.index_file import write_index_file
from cbirlib.retrieval.features import pack_table
from cbirlib.retrieval.manifest import FileRecords
from cbirlib.retrieval.pipeline import Pipeline
from cbirlib.retrieval.saved_collection import serialise_collection
from cbirlib.retrieval.saved_method import (
    probe_descriptors,
    probe_distances,
    serialise_method,
    summarise_probe,
)


def save_index(
    pipeline: Pipeline, photos: Collection, file_records: FileRecords, file: PathLike
) -> None:
    """Write the method, the collection, the features and the fitted state to `file`."""
    path, method = expand_path(file), pipeline.context.method
    header = {
        "method": serialise_method(method),
        "photos": serialise_collection(photos, file_records, path),
    }
    arrays = {f"state/{name}": array for name, array in pipeline.state.items()}
    for number, table in enumerate(pipeline.context.features):
        arrays |= pack_table(f"features/{number}", table, join=list)
    test_features = probe_descriptors(method)
    probes = [*map(summarise_probe, test_features), *probe_distances(pipeline, test_features)]
    arrays |= {f"check/{number}": values for number, values in enumerate(probes)}
    write_index_file(path, header, arrays)
