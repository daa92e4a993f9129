"""The page in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from helpers import ODD_NAMES, ROOT, cli

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium on the PATH")
NAMES = "#leaderboard tr.result th button"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=["--disable-quic"])


@pytest.fixture
def visit(browser, tmp_path):
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append("a script ran"), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))

    def go(source, view=""):
        cli("report", source, "--out", "site")
        page.goto((tmp_path / "site" / "index.html").as_uri() + view)
        return page

    yield go
    page.close()
    assert trouble == []


def test_names_stay_text_and_failures_show(visit, odd_results):
    page = visit(odd_results[0])
    page.locator("main").get_by_role("link", name="shapes").first.click()
    expect(page.locator(NAMES)).to_have_count(5)
    assert sorted(page.locator(NAMES).all_inner_texts()) == sorted(ODD_NAMES)
    expect(page.locator("#leaderboard .failure")).to_contain_text("<b>no luck</b>")
    expect(page.locator("#leaderboard tr.best")).to_have_count(2)
    expect(page.locator(".plots svg")).to_have_count(2)


def test_sorting_filters_and_details_work_by_keyboard_and_live_in_the_link(visit, odd_results):
    page = visit(odd_results[0], "#dataset=shapes")
    page.locator("#sort-accuracy").focus()
    page.keyboard.press("Enter")
    expect(page.locator(NAMES).first).to_have_text("50%_x")
    expect(page.locator("#sort-accuracy")).to_be_focused()
    page.locator("#filter").press_sequentially("|b")
    expect(page.locator(NAMES)).to_have_text(["a|b"])
    page.locator("#task").select_option("three-way")
    expect(page.locator("#leaderboard")).to_contain_text("never equal")
    page.locator("#attributes").get_by_role("link", name="bright").click()
    expect(page.locator("h2").first).to_contain_text("bright")
    page.locator(NAMES).press("Space")
    expect(page.locator(".details code")).to_contain_text("vcbench compare -d shapes -m 'a|b'")

    view = page.locator("main").inner_text()
    page.reload()
    assert page.locator("main").inner_text() == view


def test_every_view_of_the_committed_leaderboard_draws_at_phone_width(visit):
    page = visit(ROOT / "leaderboard", "#dataset=pubfig&features=all+features&sort=nonsense&metric=toString")
    expect(page.locator("#leaderboard .reported").first).to_contain_text("98.14")
    expect(page.locator("#leaderboard")).to_contain_text("siglip")
    page.set_viewport_size({"width": 375, "height": 700})
    for board in page.evaluate(
        "DATA.boards.map(({dataset, task, split, features}) => ({dataset, task, split, features}))"
    ):
        page.evaluate("board => { go(board); draw(); }", board)
        assert page.locator(NAMES).count() > 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
