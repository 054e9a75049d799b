"""Find out whether one of this user's Jupyter servers has a notebook open."""

import json
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

lazy from jupyter_server.serverapp import list_running_servers

REQUEST_TIMEOUT_SECONDS = 10


def find_open_reason(path: Path) -> str | None:
    """Return why the notebook may be open, or None. Only a server that contains it is asked."""
    path = path.resolve()
    for server in list_running_servers():
        root = Path(server["root_dir"]).resolve()
        if not path.is_relative_to(root):
            continue
        headers = {"Authorization": f"token {server['token']}"}
        try:
            request = Request(f"{server['url']}api/sessions", headers=headers)
            with build_opener(ProxyHandler({})).open(
                request, None, REQUEST_TIMEOUT_SECONDS
            ) as reply:
                sessions = json.load(reply)
        except (OSError, ValueError) as error:
            if isinstance(getattr(error, "reason", None), ConnectionRefusedError):
                continue  # the record of a server that was killed
            return f"it may be open in the Jupyter server at {server['url']}. Stop that first"
        if any((root / session["path"]).resolve() == path for session in sessions):
            return "it is open in JupyterLab. Save it, and shut down its kernel first"
    return None
