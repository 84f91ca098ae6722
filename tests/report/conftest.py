from dataclasses import dataclass, field
from functools import cache

import pytest
from playwright.sync_api import Page, sync_playwright

from tests.judges import cli, program

QUIET = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
SOFTWARE_WEBGL = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--disable-gpu-compositing",
]
# Drawing in software is slow.
NO_WEBGL_UNLESS_ASKED = (
    "if (!top.location.search) HTMLCanvasElement.prototype.getContext = () => null"
)


@dataclass
class Visit:
    page: Page
    errors: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def slide_to(self, value):
        self.page.get_by_role("slider").evaluate(
            "(slider, value) => { slider.value = value; slider.dispatchEvent(new Event('input')) }",
            value,
        )

    def text(self, selector="body"):
        return self.page.locator(selector).inner_text()


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """The report.html of a command line, made once."""

    @cache
    def made(*words):
        folder = tmp_path_factory.mktemp("report")
        run = cli(*words, "--format", "html", "-o", folder)
        assert run.status == 0, run.err
        return folder / "report.html"

    return made


@pytest.fixture(scope="module")
def tab():
    """A phone's screen. The tests share it, because opening one costs more than most of them."""
    with sync_playwright() as playwright:
        path = program("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=QUIET + SOFTWARE_WEBGL)
        page = browser.new_page(offline=True, viewport={"width": 360, "height": 740})
        page.add_init_script(NO_WEBGL_UNLESS_ASKED)
        seen = Visit(page)
        page.on("pageerror", lambda error: seen.errors.append(error))
        page.on("console", lambda note: note.type == "error" and seen.errors.append(note.text))
        page.on("request", lambda request: seen.requests.append(request.url.partition("?")[0]))
        yield seen


@pytest.fixture
def visit(tab):
    """Opens a page, paused and with no WebGL unless it is asked for."""

    def opened(path, webgl=False, reduced_motion="reduce"):
        tab.errors.clear()
        tab.requests.clear()
        tab.page.emulate_media(reduced_motion=reduced_motion)
        tab.page.goto(path.as_uri() + "?webgl" * webgl)
        return tab

    yield opened
    if "?webgl" in tab.page.url:  # the viewer draws for as long as it is open
        tab.page.goto("about:blank")
