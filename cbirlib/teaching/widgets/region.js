const EDGES = ["left", "top", "right", "bottom"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP_FRACTION = 1 / 40;
const MIN_DRAG_PIXELS = 4;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Draws the photo with its box, and sets the model's value by pointer, arrow keys or number fields.
function render({ model, el }) {
  el.classList.add("cbirlib-region");
  el.innerHTML = `
    <div class="photo" tabindex="0" role="application"
         aria-label="Search region. Arrow keys move the box; with Shift, they resize it.">
      <img alt="The photo in which to choose a region" draggable="false"><div class="box"></div>
    </div>
    <div class="fields">
      <p>Drag a box on the photo. Or give the photo the focus: the arrow keys move the box, and
      with Shift they resize it.</p>
      ${EDGES.map((edge) => `<label>${edge} <input type="number" min="0"></label>`).join("")}
      <button type="button" class="jupyter-button">Whole photo</button>
    </div>`;
  const [photo, image, box, resetButton] = [".photo", "img", ".box", "button"].map((selector) =>
    el.querySelector(selector),
  );
  const fields = [...el.querySelectorAll("input")];
  let edges = model.get("value");
  let dragStart = null;

  function drawBox(newEdges) {
    edges = newEdges;
    const [width, height] = model.get("image_size");
    const [left, top, right, bottom] = edges;
    const insets = [top / height, 1 - right / width, 1 - bottom / height, left / width];
    box.style.inset = insets.map((fraction) => `${100 * fraction}%`).join(" ");
    fields.forEach((field, index) => (field.value = edges[index]));
  }

  function commitBox() {
    model.set("value", edges);
    model.save_changes();
  }

  function getPixel(event) {
    const bounds = image.getBoundingClientRect();
    const [width, height] = model.get("image_size");
    return [
      Math.round(width * clamp((event.clientX - bounds.left) / bounds.width, 0, 1)),
      Math.round(height * clamp((event.clientY - bounds.top) / bounds.height, 0, 1)),
    ];
  }

  photo.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    dragStart = event;
    photo.setPointerCapture(event.pointerId);
  });
  photo.addEventListener("pointermove", (event) => {
    if (!dragStart) return;
    const moved = Math.hypot(event.clientX - dragStart.clientX, event.clientY - dragStart.clientY);
    if (moved < MIN_DRAG_PIXELS) return; // a click only gives the focus
    const [[x0, y0], [x1, y1]] = [getPixel(dragStart), getPixel(event)];
    drawBox([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  });
  photo.addEventListener("lostpointercapture", () => {
    dragStart = null;
    commitBox();
  });

  photo.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    event.stopPropagation(); // JupyterLab would select another cell
    const [width, height] = model.get("image_size");
    const step = Math.ceil(KEY_STEP_FRACTION * Math.max(width, height));
    const [left, top, right, bottom] = edges;
    const [x, y] = ARROWS[event.key].map((direction) => direction * step);
    if (event.shiftKey) {
      drawBox([left, top, clamp(right + x, left + step, width), clamp(bottom + y, top + step, height)]);
    } else {
      const [dx, dy] = [clamp(x, -left, width - right), clamp(y, -top, height - bottom)];
      drawBox([left + dx, top + dy, right + dx, bottom + dy]);
    }
  });
  // A held key repeats, and each commit starts a search.
  photo.addEventListener("keyup", (event) => event.key in ARROWS && commitBox());

  fields.forEach((field, index) =>
    field.addEventListener("change", () => {
      const isNumber = Number.isFinite(field.valueAsNumber);
      drawBox(isNumber ? edges.with(index, Math.round(field.valueAsNumber)) : edges);
      commitBox();
    }),
  );
  resetButton.addEventListener("click", () => {
    drawBox([0, 0, ...model.get("image_size")]);
    commitBox();
  });

  const drawPhoto = () => (image.src = model.get("image_url"));
  model.on("change:image_url", drawPhoto);
  model.on("change:image_size", () => drawBox(model.get("value")));
  model.on("change:value", () => drawBox(model.get("value")));
  drawPhoto();
  drawBox(edges);
}

export default { render };
