"""One tab in headless Chromium or Firefox, used as a person would: by real clicks, taps and keys.

Playwright drives Chromium. It cannot drive a stock Firefox, which is spoken to in WebDriver BiDi.
"""

import base64
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

PHONE, DESKTOP = (375, 667), (1280, 720)
_PATIENCE = 30
_KEYS = {"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "ArrowLeft": "\ue012", "ArrowUp": "\ue013"}
_KEYS |= {"ArrowRight": "\ue014", "ArrowDown": "\ue015"}
_QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "datareporting.policy.dataSubmissionEnabled": False,
    "general.smoothScroll": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def _program(variable, *names):
    if path := os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None):
        return path
    raise RuntimeError(f"{names[0]} is not on PATH. Install it (apt-get install {names[0]}), or set {variable}.")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = _program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        arguments = [*quiet, "--disable-sync", "--no-first-run", "--disable-smooth-scrolling"]
        with closing(playwright.chromium.launch(executable_path=path, args=arguments)) as browser:
            yield browser


@contextmanager
def chromium_tab():
    with chromium() as browser:
        yield _ChromiumTab(browser.new_page(has_touch=True))


@contextmanager
def firefox_tab():
    import websocket

    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch)
        (downloads := profile / "downloads").mkdir()
        preferences = _QUIET_FIREFOX | {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
        lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
        (profile / "user.js").write_text("".join(lines))
        command = [_program("FIREFOX", "firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", scratch]
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | {"HOME": scratch}}
        with subprocess.Popen([*command, "--remote-debugging-port", "0"], **silent) as process:
            try:
                server = profile / "WebDriverBiDiServer.json"
                port = json.loads(_until(lambda: server.exists() and server.read_text(), "Firefox to start"))["ws_port"]
                options = {"suppress_origin": True, "timeout": 2 * _PATIENCE, "http_no_proxy": ["127.0.0.1"]}
                with closing(websocket.create_connection(f"ws://127.0.0.1:{port}/session", **options)) as socket:
                    yield _FirefoxTab(socket, downloads)
            finally:
                process.terminate()


TABS = {"chromium": chromium_tab, "firefox": firefox_tab}


def _until(condition, what):
    deadline = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.01)
    return result


def find(selector, text=""):
    """JavaScript for the first element that is displayed, matches, and has the text in it or in its label."""
    has = f"each.checkVisibility() && (each.textContent + each.getAttribute('aria-label')).includes({json.dumps(text)})"
    return f"[...document.querySelectorAll({json.dumps(selector)})].find((each) => {has})"


def in_view(element):
    """JavaScript for whether the middle of an element's first line is on screen, with nothing over it."""
    return f"""((each) => {{
      const box = each?.getClientRects()[0];
      const middle = box && [box.x + box.width / 2, box.y + Math.min(box.height, 40) / 2];
      return box && each.contains(document.elementFromPoint(...middle));
    }})({element})"""


class Tab:
    """`faults` gathers the page's errors, its console's lines, and its requests for anything but a local file."""

    def open(self, address, size=DESKTOP):
        self._go("about:blank")
        self._resize(*size)
        self._go(address)
        self.wait("document.body.classList.contains('ready')")

    def wait(self, condition):
        _until(lambda: self.js(f"Boolean({condition})"), condition)

    def see(self, selector, text=""):
        """Wait until it is on screen, without scrolling."""
        self.wait(in_view(find(selector, text)))

    def texts(self, selector):
        shown = f"[...document.querySelectorAll({json.dumps(selector)})].filter((each) => each.checkVisibility())"
        return [" ".join(text.split()) for text in self.js(f"{shown}.map((each) => each.innerText)")]

    def click(self, selector, text="", *, touch=False):
        """Scroll to it if need be, then click or tap its middle."""
        element = find(selector, text)
        self.wait(element)
        self.js(f"{element}.scrollIntoView({{ block: 'nearest', inline: 'nearest' }})")
        self.js("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done(true))))")
        box = self.js(f"{element}.getClientRects()[0]")
        self._point(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2), touch)

    def js(self, expression):
        return json.loads(self._evaluate(f"(async () => JSON.stringify((await ({expression})) ?? null))()"))

    def back(self):
        self.js("history.back()")

    def _requested(self, address):
        if not address.startswith(("file:", "data:", "blob:", "about:")):
            self.faults.append(address)


class _ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.faults = page, []
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", lambda request: self._requested(request.url))
        self._go, self._evaluate, self.press = page.goto, page.evaluate, page.keyboard.press

    def _resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def _point(self, x, y, touch):
        (self.page.touchscreen.tap if touch else self.page.mouse.click)(x, y)

    def download(self, selector):
        with self.page.expect_download() as started:
            self.click(selector)
        return Path(started.value.path()).read_bytes()

    def screenshot(self):
        return self.page.screenshot()

    def print(self):
        return self.page.pdf()


class _FirefoxTab(Tab):
    def __init__(self, socket, downloads):
        self.faults, self._socket, self._downloads, self._ids = [], socket, downloads, itertools.count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._send("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"], contexts=[self._tab])

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": (number := next(self._ids)), "method": method, "params": params}))
        while (message := json.loads(self._socket.recv())).get("id") != number:
            if message.get("method") == "log.entryAdded":
                self.faults.append(message["params"]["text"])
            elif message.get("method") == "network.beforeRequestSent":
                self._requested(message["params"]["request"]["url"])
        assert message["type"] == "success", message
        return message["result"]

    def _go(self, address):
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def _resize(self, width, height):
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height})

    def _evaluate(self, expression):
        done = self._send("script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]["value"]

    def _act(self, *actions, **source):
        self._send("input.performActions", context=self._tab, actions=[source | {"actions": actions}])

    def _point(self, x, y, touch):
        kind = "touch" if touch else "mouse"
        presses = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        move = {"type": "pointerMove", "x": x, "y": y}
        self._act(move, *presses, type="pointer", id=kind, parameters={"pointerType": kind})

    def press(self, key):
        self._act(*({"type": name, "value": _KEYS[key]} for name in ("keyDown", "keyUp")), type="key", id="keys")

    def download(self, selector):
        self.click(selector)
        saved = _until(lambda: [each for each in self._downloads.glob("*.csv") if each.stat().st_size], "a download")
        return saved[0].read_bytes()

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot", context=self._tab)["data"])

    def print(self):
        return base64.b64decode(self._send("browsingContext.print", context=self._tab)["data"])
