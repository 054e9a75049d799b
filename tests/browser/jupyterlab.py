"""Drive a real JupyterLab in Chromium."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CBIRLIB_CHROMIUM") or shutil.which("chromium")
TIMEOUT_MS = 240_000  # a cold start compiles the kernels
SERVER_OPTIONS = [
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.allow_root=True",
    "--no-browser",
]


class Lesson:
    """One notebook, open in a page."""

    def __init__(self, page):
        self.page = page
        self.widgets = page.locator(".cbirlib-frame")

    def execute_command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }",
            [name, arguments],
        )

    def call_session(self, method):
        """Call a method of the notebook's session context, such as `restartKernel`."""
        self.page.evaluate(
            "async (name) => { await jupyterapp.shell.currentWidget.sessionContext[name](); }",
            method,
        )

    def wait_until_idle(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )

    def run_all(self):
        self.execute_command("notebook:run-all-cells")
        expect(self.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)

    def run_cell(self, containing, source):
        """Replace the code of the first cell that contains some text. Run it, and return it."""
        index = self.page.evaluate(
            """([containing, source]) => {
                const notebook = window.jupyterapp.shell.currentWidget.content;
                const index = notebook.widgets.findIndex(({ model }) =>
                    model.type === "code" && model.sharedModel.getSource().includes(containing));
                notebook.widgets[index].model.sharedModel.setSource(source);
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                return index;
            }""",
            [containing, source],
        )
        self.execute_command("notebook:run-cell")
        return self.page.locator(".jp-Cell").nth(index)

    def append_cell(self, source):
        """Add a code cell at the end, run it and return it."""
        marker = secrets.token_hex(8)
        self.page.evaluate(
            """(source) => {
                const notebook = window.jupyterapp.shell.currentWidget.model.sharedModel;
                notebook.addCell({ cell_type: "code", source, metadata: { trusted: true } });
            }""",
            marker,
        )
        return self.run_cell(marker, source)

    @contextmanager
    def expect_redraw(self, widget):
        """After the block, wait until the widget's HTML has changed."""
        view = widget.locator(".cbirlib-view")
        expect(view).not_to_be_empty()
        before = view.inner_html()
        yield
        self.page.wait_for_function(
            "([view, before]) => view.innerHTML !== before", arg=[view.element_handle(), before]
        )

    def drag(self, slider, fraction, steps=4):
        """Drag a slider's handle to a fraction of its track."""
        slider.locator(".noUi-handle").hover()
        track = slider.locator(".noUi-base").bounding_box()
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=steps)
        self.page.mouse.up()

    def upload_file(self, widget, path):
        with self.page.expect_file_chooser() as chooser:
            widget.get_by_role("button", name="Upload").click()
        chooser.value.set_files(path)


@contextmanager
def open_lesson(directory, name, *, command=("jupyterlab",), dark=False, height=800):
    """Start `python -m COMMAND` in a directory, and open one of its notebooks at laptop width."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    token, home = secrets.token_hex(16), directory / ".jupyter"
    settings = home / "settings" / "@jupyterlab"
    for plugin, text in {
        "notebook-extension/tracker": '{"windowingMode": "none"}',
        "apputils-extension/notification": '{"fetchNews": "false"}',
        "apputils-extension/themes": f'{{"theme": "JupyterLab {"Dark" if dark else "Light"}"}}',
    }.items():
        file = settings / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTERLAB_SETTINGS_DIR": str(settings.parent),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    options = [*SERVER_OPTIONS, "--ip=127.0.0.1", f"--port={port}"]
    with (home / "log.txt").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", *command, *options], cwd=directory, env=environment, stderr=log
        )
    try:
        _wait_for_port(server, port, home / "log.txt")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)
            page = browser.new_page(viewport={"width": 1280, "height": height})
            page.set_default_timeout(TIMEOUT_MS)
            # Playwright starts to intercept file dialogs asynchronously, and would miss one that a
            # key press opens at once.
            page.on("filechooser", lambda _: None)
            expect.set_options(timeout=TIMEOUT_MS)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/{name}?token={token}")
            lesson = Lesson(page)
            lesson.wait_until_idle()
            yield lesson
            browser.close()
    finally:
        server.terminate()
        server.wait(60)


def _wait_for_port(server, port, log):
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
