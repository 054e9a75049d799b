"""Rebuild a saved index, extracting only the photos that it does not already hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from cbirlib.datasets.collection import Collection
from cbirlib.io.index_file import is_index_file, read_index_file
from cbirlib.io.index_migration import Arrays
from cbirlib.retrieval.building import fit_index
from cbirlib.retrieval.encoders import require_labels
from cbirlib.retrieval.extraction import KnownRows, extract_features
from cbirlib.retrieval.features import unpack_table
from cbirlib.retrieval.index import Index
from cbirlib.retrieval.manifest import match_files, read_file_records
from cbirlib.retrieval.method import Method
from cbirlib.retrieval.methods.embeddings import EMBEDDINGS_METHOD
from cbirlib.retrieval.saved_collection import SavedCollection, deserialise_collection
from cbirlib.retrieval.saved_method import (
    identify_descriptors,
    match_probes,
    probe_descriptors,
    rebuild_method,
    summarise_probe,
)


@dataclass(frozen=True)
class PreviousIndex:
    """The content of a saved index that is about to be replaced."""

    path: Path
    method_record: dict[str, Any]
    photos: SavedCollection
    arrays: Arrays

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """Return the index at `path`, or None if there is none or it is damaged."""
        if not is_index_file(path):
            return None
        try:
            header, arrays = read_index_file(path)
            return cls(path, header["method"], deserialise_collection(header["photos"]), arrays)
        except KeyError, TypeError, ValueError:
            return None

    def get_method(self, *, approximate: bool | None = None) -> Method:
        """Return the saved method with its options, changing `approximate` unless it is None."""
        name, call = self.method_record["name"], self.method_record["call"]
        if not self.method_record["named"] or name.startswith(EMBEDDINGS_METHOD):
            raise ValueError(
                f"{self.path} was built from your own method or embeddings ({name}), which a file "
                "cannot repeat; give --method or --embeddings, or choose another output file."
            )
        if approximate is not None:
            if call["factory"] != "make_method":
                call = {"factory": "make_method", "arguments": [call], "options": {}}
            call = call | {"options": call["options"] | {"approximate": approximate}}
        return rebuild_method(call)

    def update(self, photos: Collection, method: Method) -> tuple[Index, int]:
        """Return an index of `photos`, and the number of them whose features were all reused."""
        photos = self._restore_labels(photos)
        if method.uses_labels:
            require_labels(method.name, photos.labels)
        records = read_file_records(photos)
        matches = match_files(photos, records, self.photos.file_records)
        saved_rows = {name: row for row, name in enumerate(self.photos.names)}
        rows = [saved_rows[name] for name in matches.values()]
        for position, saved_name in matches.items():  # so that saving need not hash them again
            name, digest = photos.names[position], self.photos.file_records[saved_name].digest
            records[name] = records[name]._replace(digest=digest)

        known = [
            None
            if name is None
            else KnownRows(list(matches), unpack_table(name, self.arrays)[rows])
            for name in self._find_tables(method)
        ]
        photos, tables = extract_features(photos, method.descriptors, records=records, known=known)
        return fit_index(photos, method, tables, records), len(matches) if all(known) else 0

    def _find_tables(self, method: Method) -> Sequence[str | None]:
        """Return the name of the saved table that each of the method's descriptors would give."""
        saved = self.method_record.get("descriptors", [])
        names = []
        for identity, probe in zip(
            identify_descriptors(method), probe_descriptors(method), strict=True
        ):
            number = saved.index(identity) if identity and identity in saved else None
            is_same = number is not None and match_probes(
                [summarise_probe(probe)], [self.arrays[f"check/{number}"]]
            )
            names.append(f"features/{number}" if is_same else None)
        return names

    def _restore_labels(self, photos: Collection) -> Collection:
        """Keep labels and ground truth that came from a table, if `photos` has none of its own."""
        saved = self.photos
        if photos.labels is None and saved.labels is not None:
            by_name = dict(zip(saved.names, saved.labels.tolist(), strict=True))
            labels = np.array([by_name.get(name, "") for name in photos.names])
            photos = replace(photos, labels=labels if (labels != "").any() else None)
        if photos.ground_truth is None and saved.ground_truth is not None:
            judged = replace(photos, ground_truth=saved.ground_truth).subset(range(len(photos)))
            photos = replace(photos, ground_truth=judged.ground_truth or None)
        return photos
