"""Serving a site on localhost, and using it as a student does."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from playwright.sync_api import expect

from helpers import ROOT, run_trickfold

NODE_MODULES = ROOT / "tests/browser/node_modules"
CHROMIUM = "/usr/bin/chromium"
SHOWN = "article:not([hidden])"
expect.set_options(timeout=240_000)


class Host(SimpleHTTPRequestHandler):
    """As an old nginx, it has no type for modules or WebAssembly. A browser may keep any file."""

    def guess_type(self, path):
        is_unknown = str(path).endswith((".mjs", ".wasm"))
        return "application/octet-stream" if is_unknown else super().guess_type(path)

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()

    def send_head(self):
        del self.headers["If-Modified-Since"]  # it knows only whole seconds
        return super().send_head()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, host=Host):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(host, directory=folder)) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def build(folder, exercise, site):
    done = run_trickfold("site", exercise, site, "--force", "--copy-from", NODE_MODULES, cwd=folder)
    assert done.returncode == 0, done.stderr


def in_view(page, selector):
    """It goes to the chapter that has it."""
    found = page.locator(selector)
    chapter = found.evaluate("each => each.closest('article').dataset.chapter")
    page.evaluate("name => { location.hash = name }", chapter)
    expect(page.locator(f"article[data-chapter='{chapter}']")).to_be_visible()
    return found


def editor(page, box):
    return in_view(page, f"[data-box='{box}']").locator("+ .CodeMirror")


def text_of(page, box):
    return editor(page, box).evaluate("box => box.CodeMirror.getValue()")


def write(page, box, text):
    editor(page, box).evaluate("(box, text) => box.CodeMirror.setValue(text)", text)


def pressed(section, button):
    section.locator(button).click()
    expect(section.locator(".output")).not_to_contain_text("Working")
    return section.locator(".output")


def checked(page, task, text=None):
    if text is not None:
        write(page, task, text)
    return pressed(in_view(page, f"[data-task={task}]"), ".check")


def tried(page, text, chapter="1-values"):
    write(page, f"(try {chapter})", text)
    return pressed(page.locator(f"{SHOWN} .try"), ".run")


def ticks(page):
    page.wait_for_selector("body:not(.unsure) #done:not(:empty)", state="attached")
    ticked = page.locator(".task:has(.badge:not(:empty))")
    return set(ticked.evaluate_all("all => all.map(each => each.dataset.task)"))


def downloaded(page, folder):
    with page.expect_download() as download:
        page.locator("#download").dispatch_event("click")
    download.value.save_as(folder / download.value.suggested_filename)
    return folder / download.value.suggested_filename


def load(page, data):
    page.locator("#status").evaluate("status => status.textContent = ''")
    page.set_input_files("#file", {"name": "mine.py", "mimeType": "text/plain", "buffer": data})
    page.wait_for_function("document.querySelector('#file').value === ''", timeout=900_000)
