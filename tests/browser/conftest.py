"""The site in Debian's Chromium, served on localhost. `.ci/run` says how to set it up."""

import pytest
from playwright.sync_api import sync_playwright

from sites import CHROMIUM, build, serving


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    build(folder, "tutorial", "tutorial")
    return folder


@pytest.fixture(scope="session")
def host(root):
    with serving(root) as address:
        yield address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, host):
    """It may raise no error, and turn to no other host."""
    with browser.new_context(base_url=f"{host}/tutorial/") as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(240_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda r: r.url.startswith("http") and host not in r.url and faults.append(r)
        )
        yield page
        assert faults == []
