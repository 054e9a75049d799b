// The browser side of View in view.py.

const SHRINK_DELAY_MS = 400;
const CLICK_DELAY_MS = 60; // After a touch, the click event follows pointerup in a later task.
const STOPPED_STATUSES = ["restarting", "autorestarting", "terminating", "dead"];
const STOPPED_MESSAGE =
  "Inactive, because the kernel has restarted or stopped. To resume, choose Run ▸ Run All Cells.";

// JupyterLab binds unmodified keys to cell commands, which would take them from the controls.
function stopPlainKeys(event) {
  const hasModifier = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  if (!hasModifier && !["Escape", "Tab"].includes(event.key)) event.stopPropagation();
}

// Calls `callback` when the kernel that owns the model has gone.
function onKernelStop(model, el, callback) {
  if (el.classList.contains("jupyter-widgets-disconnected")) callback(); // restored from a file
  model.on("comm_live_update", callback);
  // ipywidgets reports only a requested restart. JupyterLab's kernel also reports a crash.
  const kernel = model.widget_manager?.kernel;
  kernel?.statusChanged?.connect((_, status) => STOPPED_STATUSES.includes(status) && callback());
  kernel?.disposed?.connect(() => callback());
}

// Returns a function that runs its argument now or, during a press, after that press's click.
// A click needs the same element under the press and the release.
function createPressGuard(el, signal) {
  let isPressed = false;
  let deferred = null;
  let timer;

  function press() {
    clearTimeout(timer);
    isPressed = true;
  }
  function release() {
    isPressed = false;
    deferred?.();
    deferred = null;
  }
  function scheduleRelease() {
    clearTimeout(timer);
    timer = setTimeout(release, CLICK_DELAY_MS);
  }

  el.addEventListener("pointerdown", press);
  el.addEventListener("keydown", (event) => event.key === " " && press());
  el.addEventListener("click", release); // It bubbles here after the view has handled it.
  for (const type of ["pointerup", "pointercancel", "keyup", "contextmenu", "blur"]) {
    const isOwn = (event) => type !== "blur" || event.target === window;
    const handle = (event) => isPressed && isOwn(event) && scheduleRelease();
    window.addEventListener(type, handle, { capture: true, signal });
  }
  return (action) => (isPressed ? (deferred = action) : action());
}

function render({ model, el }) {
  const controller = new AbortController();
  const runBetweenClicks = createPressGuard(el, controller.signal);
  const status = Object.assign(document.createElement("div"), { className: "cbirlib-status" });
  const content = Object.assign(document.createElement("div"), { className: "cbirlib-view" });
  status.role = "status";
  content.classList.add("jp-RenderedHTMLCommon");
  el.classList.add("cbirlib-output");
  el.append(status, content);

  let latestDraw = 0;
  let shrinkTimer;
  let lastMessage = null;
  let shouldRevealWhy = false;
  let isStopped = false;

  function replacePage(page) {
    const focused = content.contains(document.activeElement) && document.activeElement.dataset;
    // The height is held briefly, so that the page does not jump with each step of a drag.
    content.style.minHeight = `${content.offsetHeight}px`;
    clearTimeout(shrinkTimer);
    shrinkTimer = setTimeout(() => (content.style.minHeight = ""), SHRINK_DELAY_MS);
    content.replaceChildren(page);
    if (focused) {
      const key = "why" in focused ? "why" : "position";
      const same = content.querySelector(`[data-${key}="${focused[key]}"]`);
      (same ?? content.querySelector("button"))?.focus({ preventScroll: true });
    }
    if (shouldRevealWhy) content.querySelector(".cbirlib-why")?.scrollIntoView({ block: "nearest" });
    shouldRevealWhy = false;
  }

  async function draw() {
    const thisDraw = ++latestDraw;
    const page = document.createElement("div");
    page.innerHTML = model.get("html");
    // Decoding every image first avoids a blank frame.
    await Promise.allSettled([...page.querySelectorAll("img")].map((image) => image.decode()));
    if (thisDraw === latestDraw) runBetweenClicks(() => replacePage(page));
  }

  function showBusy() {
    if (isStopped) return;
    content.ariaBusy = model.get("is_busy");
    status.textContent = model.get("is_busy") ? "Working…" : "";
  }

  function deactivate() {
    isStopped = true;
    el.classList.add("cbirlib-stopped");
    content.ariaBusy = false;
    status.textContent = STOPPED_MESSAGE;
    content.inert = true;
    if (el.previousElementSibling) el.previousElementSibling.inert = true; // the controls
  }

  content.addEventListener("click", (event) => {
    // The first click of a double-click may have moved another photo under the pointer.
    if (event.detail < 2) {
      const button = event.target.closest("[data-position], [data-why]");
      lastMessage = button && { ...button.dataset };
    }
    if (!lastMessage) return;
    shouldRevealWhy = "why" in lastMessage;
    model.send(lastMessage);
  });
  content.addEventListener("dragstart", (event) => event.preventDefault()); // it cancels the click
  // The view is not yet inside its frame here. A listener is never added twice.
  const guardKeys = () => el.closest(".cbirlib-frame")?.addEventListener("keydown", stopPlainKeys);
  window.addEventListener("focusin", guardKeys, { signal: controller.signal });
  model.on("change:html", draw);
  model.on("change:is_busy", showBusy);
  onKernelStop(model, el, deactivate);
  draw();
  return () => controller.abort();
}

export default { render };
