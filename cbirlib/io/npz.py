"""Read and write NumPy's .npz format. Reading validates the sizes that the file declares."""

import math
import zipfile
from collections.abc import Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

type Member = NDArray[Any] | list[NDArray[Any]]
"""An array, or a list of chunks that stands for their concatenation along the first axis."""


def write_npz(file: IO[bytes], arrays: Mapping[str, Member]) -> None:
    """Write as `np.savez` does. Chunks are streamed, so their concatenation is never in memory."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, value in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                if not isinstance(value, list):
                    np.lib.format.write_array(member, np.asarray(value), allow_pickle=False)
                    continue
                dtype, shape = value[0].dtype, (sum(map(len, value)), *value[0].shape[1:])
                header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                member.writelines(chunk.astype(dtype, copy=False).tobytes() for chunk in value)


def read_array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """Read one uncompressed array and verify its checksum.

    `np.load` trusts the shape in the header: it would allocate for a huge one, and stop
    short of the checksum for a small one.
    """
    member = archive.getinfo(f"{name}.npy")
    if member.compress_type != zipfile.ZIP_STORED or member.file_size > archive.start_dir:
        raise ValueError(f"{name} claims more bytes than the file has")
    with archive.open(member) as file:
        np.lib.format.read_magic(file)
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        if file.tell() + math.prod(shape) * dtype.itemsize != member.file_size:
            raise ValueError(f"{name} does not have the size that it states")
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)
