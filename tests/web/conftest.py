import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest


class Workbench:
    """A `crosspair serve` of the test's own, and a client that has its token."""

    def __init__(self, workspace, *arguments):
        self.workspace = workspace
        command = [Path(sys.executable).with_name("crosspair"), "serve", "--port", "0", "--workspace", workspace]
        self.process = subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE, encoding="utf-8")
        self.address = self.process.stdout.readline().strip()
        url = httpx.URL(self.address)
        self.origin, self.first_page = f"http://{url.host}:{url.port}", url.path
        self.client = httpx.Client(base_url=self.origin, timeout=120, trust_env=False)
        self.client.get(self.address).raise_for_status()

    def kill(self):
        self.client.close()
        self.process.kill()
        self.process.communicate()

    def draft(self, job):
        return self.client.post(f"/new/{job}").json()["url"]

    def start(self, job, files, **options):
        """`files` has, for each slot, the texts or bytes of its files by name."""
        url = self.draft(job)
        for slot, named in files.items():
            for name, content in named.items():
                self.client.put(f"{url}/files/{slot}", params={"name": name}, content=content).raise_for_status()
        self.client.post(f"{url}/start", json={"options": options}).raise_for_status()
        return url

    def wait(self, url):
        deadline = time.monotonic() + 600
        while (progress := self.client.get(f"{url}/progress").json())["busy"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return progress["state"]

    def example(self, job):
        url = self.client.post(f"/new/{job}/example").json()["url"]
        assert self.wait(url) == "done", self.client.get(url).text
        return url

    def act(self, url, name, revision, **fields):
        return self.client.post(f"{url}/actions", json={"name": name, "revision": revision, **fields})

    def table(self, url, name):
        return [line.split("\t") for line in self.client.get(f"{url}/downloads/{name}").text.splitlines()[1:]]


@pytest.fixture(scope="session")
def bench(tmp_path_factory):
    served = Workbench(tmp_path_factory.mktemp("workspace"), "--max-upload-mb", "2")
    yield served
    served.kill()


@pytest.fixture
def serve(tmp_path):
    """Starts servers, one after another, on one workspace."""
    started = []

    def serve(*arguments):
        started.append(Workbench(tmp_path / "workspace", *arguments))
        return started[-1]

    yield serve
    for served in started:
        if served.process.poll() is None:
            served.kill()


@pytest.fixture(scope="session")
def aligned(example, tmp_path_factory):
    """A folder of `crosspair align`."""
    import crosspair

    return crosspair.align(example / "fr", example / "en", tmp_path_factory.mktemp("aligned") / "result").folder


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        yield launched
        launched.close()


@pytest.fixture
def page(browser, bench):
    """The home page. A script error, or a request to anywhere but the workbench, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []
    context.set_default_timeout(20_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda request: request.url.startswith(bench.origin) or faults.append(request.url))
    page = context.new_page()
    page.goto(bench.address)
    yield page
    context.close()
    assert not faults
