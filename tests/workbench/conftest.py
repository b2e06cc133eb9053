"""A workbench of the test's own, in a process of its own, and a browser to use it with."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import ROOT

AXE = ROOT / "build/axe/node_modules/axe-core/axe.min.js"


@contextmanager
def serving(folder, *more):
    """The address that `validity open` prints, and its process."""
    command = [sys.executable, "-m", "validity", "open", folder, "--no-browser", *more]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench") / "workspace"


@pytest.fixture(scope="module")
def address(workspace):
    with serving(workspace) as (address, _):
        yield address


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """It must end with no error in a script, and no request to anywhere else."""
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page, errors, requests = context.new_page(), [], []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        yield page
        assert errors == []
        assert all(address.partition("/?")[0] in url for url in requests)


def settled(page):
    page.wait_for_selector('#view[aria-busy="false"]')


def press(within, name, role="button"):
    within.get_by_role(role, name=name).first.click()
    settled(getattr(within, "page", within))
