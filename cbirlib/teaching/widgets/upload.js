// Sends a file to UploadButton in upload.py, one acknowledged chunk at a time.
function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    accept: "image/*,.heic,.heif",
  });
  input.style.display = "none";
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "jupyter-widgets jupyter-button widget-button",
    textContent: "Upload",
    title: "Search with a photo of your own",
  });
  button.style.width = "auto";
  const status = Object.assign(document.createElement("span"), { role: "status" });
  el.classList.add("cbirlib-upload", "tex2jax_ignore", "mathjax_ignore");
  el.append(input, button, status);

  let transfer = null;

  function showStatus(offset = 0) {
    status.textContent = transfer
      ? `${transfer.file.name}: ${Math.round((100 * offset) / (transfer.file.size || 1))}%`
      : model.get("error_message");
  }

  async function sendChunk(offset) {
    const { id, file } = transfer;
    showStatus(offset);
    try {
      const data = await file.slice(offset, offset + model.get("chunk_bytes")).arrayBuffer();
      if (transfer?.id !== id) return;
      model.send({ id, name: file.name, size: file.size, offset }, undefined, [data]);
    } catch (error) {
      transfer = null;
      status.textContent = `⚠ ${file.name}: ${error.message}`;
    }
  }

  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const [file] = input.files;
    input.value = ""; // Otherwise, choosing the same file again fires no change event.
    if (!file) return;
    transfer = { id: Math.random().toString(36), file };
    sendChunk(0);
  });
  model.on("msg:custom", ({ id, offset }) => {
    if (id !== transfer?.id) return;
    if (offset !== null) return sendChunk(offset);
    transfer = null;
    showStatus();
  });
  model.on("change:error_message", () => showStatus());
  showStatus();
}

export default { render };
