import shutil

import pytest

from corefinery.storage.report.page import render_report
from tests.storage.report.newsroom import CROWD, build_newsroom
from tests.storage.small_workspace import HOSTILE, build_workspace

pytestmark = pytest.mark.slow
PHONE = {"width": 390, "height": 700}
CLIPPED = """elements => elements
    .filter(each => each.scrollWidth > each.clientWidth + 1 && each.clientWidth)
    .map(each => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def addresses(tmp_path_factory):
    found = {}
    for name, build in (("scored", build_workspace), ("linked", build_newsroom)):
        folder = tmp_path_factory.mktemp(name)
        (folder / "report.html").write_text(render_report(build(folder / "tables")), "utf-8")
        found[name] = (folder / "report.html").as_uri()
    return found


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def tab(browser, addresses):
    """No test may make the page log, fail, open a dialog or request anything."""
    tab, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog", "request"):
        tab.on(event, lambda happened: events.append(happened))
    yield tab
    tab.close()
    assert {getattr(event, "url", str(event)).partition("#")[0] for event in events} <= {
        *addresses.values()
    }


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


def test_the_lexicon_scores_and_documents_respond(tab, addresses, expect):
    tab.goto(addresses["scored"])
    assert tab.locator("#lexicon h3").text_content() == HOSTILE
    tab.get_by_label("Search nouns").fill(" BAK")
    expect(tab.locator("#lexicon .list b")).to_have_text(["baker"])
    expect(tab.locator("#lexicon mark")).to_have_text(["Ann", "baker"])
    tab.get_by_role("button", name="MUC").click()
    assert tab.locator("#scores .panel:visible .dot").count() == 4
    tab.locator(".text mark", has_text="She").hover()
    expect(tab.locator(".text mark:not(.faded)")).to_have_text(["Ann", "She"])


def test_entities_are_found_by_any_name_and_followed_and_back(tab, addresses, expect):
    tab.goto(addresses["linked"])
    name, search = tab.locator("#entities h3 bdi"), tab.get_by_label("Search entities")
    expect(tab.locator(".descriptions bdi")).to_have_text(["engineer", HOSTILE])
    expect(tab.locator(".bars")).to_have_accessible_name(
        "Jan 2024: 2 mentions; Mar 2024: 2 mentions"
    )
    for wanted in ("g.m.", "general motors corp", "carmaker"):
        search.fill(wanted)
        expect(tab.locator("#entities .list b")).to_have_text(["General Motors"])
    tab.locator(".companions a").click()
    expect(name).to_have_text("Ann Ford")
    expect(search).to_have_value("")
    tab.go_back()
    expect(name).to_have_text("General Motors")


def test_going_back_leaves_the_search_and_its_list_agreed(tab, addresses, expect):
    tab.goto(addresses["linked"])
    tab.get_by_label("Search nouns").fill("bak")
    tab.goto(addresses["scored"])
    tab.go_back()
    expect(tab.get_by_label("Search nouns")).to_have_value("bak")
    expect(tab.locator("#lexicon .list b")).to_have_text(["baker"])


def test_a_list_is_one_stop_and_the_arrow_keys_reach_all_of_it(tab, addresses, expect):
    tab.goto(addresses["linked"])
    tab.get_by_label("Unlike WordNet").focus()
    for key in ("Tab", "ArrowDown", "ArrowDown"):
        tab.keyboard.press(key)
    expect(tab.locator("#lexicon h3")).to_have_text("noun1")
    tab.keyboard.press("Tab")
    expect(tab.locator("#lexicon :focus")).to_have_count(0)
    tab.locator("#documents .tabs button").last.focus()
    for key in ("Tab", "End"):
        tab.keyboard.press(key)
    expect(tab.locator(".text:visible mark:not(.faded)")).to_have_text([CROWD[-1]])


def test_on_a_phone_nothing_is_clipped_and_a_tap_shows_its_card(tab, addresses, expect):
    tab.set_viewport_size(PHONE)
    for address in addresses.values():
        tab.goto(address)
        visible = tab.locator("html, body *:not(#lineage *)")
        assert visible.evaluate_all(CLIPPED) == []
    for section in ("#entities", "#lexicon"):
        tab.locator(f"{section} [role=option]").nth(1).click()
        expect(tab.locator(f"{section} h3")).to_be_in_viewport()
        tab.locator(f"{section} .back").click()
        expect(tab.locator(f"{section} [aria-selected=true]")).to_be_in_viewport()
