"""A study's page in a real browser, sent alone as a co-author would get it.

uv run --group browser .ci/with-browser pytest -n0 .ci/test_report.py
"""

import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import spikeflow
from planted_study import NAME, plant_everything
from spikeflow.report.page import write_report

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 667}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync", "--no-first-run"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return plant_everything(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def alone(home, tmp_path_factory):
    return Path(shutil.copy(write_report(home)[0], tmp_path_factory.mktemp("inbox")))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "run this through .ci/with-browser"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def page(request, browser, alone):
    """Whatever a test does, the page must ask for nothing but itself, and log no error."""
    page = browser.new_page(viewport=request.param, offline=True)
    asked, logged = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: logged.append(message.text))
    page.goto(alone.as_uri())
    yield page
    page.close()
    assert [url for url in asked if not url.startswith("data:")] == [alone.as_uri()]
    assert not logged


def test_the_first_screen_names_the_study(page):
    for words in (f"spikeflow {spikeflow.__version__}, seed 77", "Please cite", "6 graphs"):
        assert page.get_by_text(words).first.bounding_box()["y"] < page.viewport_size["height"]


def test_only_tables_scroll_sideways(page):
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert page.locator(".scroll.summary").evaluate("box => (box.scrollLeft = 50, box.scrollLeft)")


def test_each_picture_shows_with_its_caption_right_below(page):
    figures = page.locator("figure:has(img)").all()
    assert len(figures) == 3
    for figure in figures:
        assert figure.locator("img").evaluate("image => image.naturalWidth")
        image, caption = (figure.locator(tag).bounding_box() for tag in ("img", "figcaption"))
        assert 0 <= caption["y"] - image["y"] - image["height"] < 20


def test_downloads_are_the_studys_files(page, home):
    files = {file.name: file for file in home.rglob("*.*")}
    names = ["overview.pdf", "fit_models.svg", "summary.csv", "methods.md", "overview_2.png"]
    for name in names:
        with page.expect_download() as download:
            page.get_by_role("link", name=name, exact=True).first.click()
        assert download.value.suggested_filename == name
        assert download.value.path().read_bytes() == files[name].read_bytes()


def test_names_stay_text(page):
    assert page.locator("script, b").count() == 0
    for part in ("#design", "#findings", ".fit_best", ".summary", ".comparison", "pre"):
        assert NAME in page.inner_text(part)


def test_a_claim_that_differs_stands_out_without_colour(page):
    first, last = page.locator(".claims tbody tr").first, page.locator(".claims tbody tr").last
    assert "DIFFERS" in first.inner_text()
    weight = "row => Number(getComputedStyle(row).fontWeight)"
    assert first.evaluate(weight) > last.evaluate(weight)
