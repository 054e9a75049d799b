from cbirlib.teaching.widgets.upload import CHUNK_BYTES


def upload_file(picker, name, content):
    """Send a file to a picker's upload button in chunks, as the browser does."""
    for offset in range(0, len(content) or 1, CHUNK_BYTES):
        header = {"id": "transfer", "name": name, "size": len(content), "offset": offset}
        chunk = memoryview(content)[offset : offset + CHUNK_BYTES]
        picker.upload._handle_custom_msg(header, [chunk])
