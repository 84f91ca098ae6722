from dataclasses import dataclass, field
from functools import cache

import pytest
from playwright.sync_api import Page, sync_playwright

from tests.judges import cli, program

QUIET = ["--disable-background-networking", "--disable-component-update", "--no-pings"]
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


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


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        path = program("chromium")
        yield playwright.chromium.launch(executable_path=path, args=QUIET + SOFTWARE_WEBGL)


@pytest.fixture
def visit(browser):
    """Opens a page on a phone's screen, paused and with no WebGL unless it is asked for."""
    contexts = []

    def opened(path, webgl=False, **options):
        defaults = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}
        contexts.append(browser.new_context(offline=True, **defaults | options))
        seen = Visit(contexts[-1].new_page())
        if not webgl:  # drawing in software is slow
            seen.page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
        seen.page.on("pageerror", seen.errors.append)
        seen.page.on("console", lambda note: note.type == "error" and seen.errors.append(note.text))
        seen.page.on("request", lambda request: seen.requests.append(request.url))
        seen.page.goto(path.as_uri())
        return seen

    yield opened
    for context in contexts:
        context.close()
