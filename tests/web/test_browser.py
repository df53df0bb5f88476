"""Each screen of each game in a real browser, on a phone and on a desktop."""

import os
import re
import shutil

import pytest
from command_line import PATIENCE
from playwright.sync_api import expect, sync_playwright

from clubs_sim.games import RULES

SIZES = {"phone": (360, 700), "desktop": (1280, 800)}
QUIET = [f"--disable-{part}" for part in ("background-networking", "component-update", "gpu")]
FIVE = ["jack of hearts", "10 of hearts", "9 of hearts", "ace of spades", "queen of clubs"]
MORE = [
    f"{rank} of {suit}" for rank in ["king", "7", "4"] for suit in ("clubs", "hearts", "spades")
]
# What to tap for advice, and the house rule that makes a game short.
TAPS = {
    "dirty-clubs": ["Seat 2", "9 of diamonds", *FIVE, "Bid 2"],
    "buck-euchre": ["Seat 2", "king of hearts", *FIVE, "Pass"],
    "clubs": ["Seat 2", *FIVE, *MORE, "Bid"],
}
SHORT = {"dirty-clubs": "start_score", "buck-euchre": "start_score", "clubs": "target"}


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome", "chrome"
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        assert "CHROMIUM" not in os.environ, "CHROMIUM names no program"
        pytest.skip("the web page was not tested in a browser: install Chromium, or set CHROMIUM")
    expect.set_options(timeout=60_000)  # the machine is busy with other tests
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


class Person:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def settled(self):
        self.page.wait_for_selector("body:not([aria-busy])")

    def answered(self):
        self.page.wait_for_selector("[data-waiting]", state="detached", timeout=PATIENCE * 1000)

    def control(self, name):
        link, button = (self.page.get_by_role(r, name=name, exact=True) for r in ("link", "button"))
        return link.or_(button).last

    def tap(self, *targets):
        for target in targets:
            (self.control(target) if isinstance(target, str) else target).click()
            self.settled()

    def choose(self, game):
        self.tap("Your table", self.find(f"button[value={game}]"))

    def sit_down(self, file):
        self.tap("Play", self.find(f"a[href$={file.stem}]"))
        self.answered()
        self.await_turn()

    def await_turn(self):
        self.settled()
        self.page.keyboard.press("Escape")  # skips the others' moves
        self.find("#live").wait_for()

    def move(self):
        """The last card that can be played, or the last meld; or else the first move."""
        if (moves := self.find("[data-cards]")).count():
            for card in moves.last.get_attribute("data-cards").split():
                self.tap(self.find(f"[data-card='{card}'][aria-pressed=false]").first)
            if self.find("[data-card][aria-pressed=true]").count():
                self.tap(self.find("[data-cards]:visible").first)
        else:
            self.tap(self.find("#moves .button:visible").first)
        self.await_turn()

    def fits(self):
        """Nothing sticks out sideways, and all that can be tapped takes a finger."""
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        sizes = self.find(
            ":is(.button, .item, .bar, .tap, [data-card], nav a):visible"
        ).evaluate_all("all => all.map(each => Math.min(each.offsetWidth, each.offsetHeight))")
        assert min(sizes) >= 36


@pytest.fixture
def visit(browser, server):
    trouble, contexts = [], []

    def opened(size="desktop", **settings):
        viewport = dict(zip(("width", "height"), SIZES[size], strict=True))
        contexts.append(browser.new_context(viewport=viewport, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", trouble.append)
        page.on("request", lambda asked: asked.url.startswith(server.url) or trouble.append(asked))
        page.on("response", lambda reply: reply.status > 400 and trouble.append(reply))
        page.goto(server.address)
        return Person(page)

    yield opened
    for context in contexts:
        context.close()
    assert not trouble


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("game", RULES)
class TestEachScreen:
    def test_advise(self, visit, game, size):
        person = visit(size)
        person.choose(game)
        person.tap("Advise", *TAPS[game][:-1])
        person.fits()
        asking = person.page.url
        person.tap(TAPS[game][-1])
        person.answered()
        expect(person.find(".best")).to_be_in_viewport()
        person.fits()
        advice, bookmark = person.find("#answer").inner_text(), person.page.url
        assert person.find(".bar").count() > 1
        person.page.go_back()
        expect(person.find(".sheet h2")).to_have_text("What did seat 1 say?")
        assert person.page.url == asking
        person.tap("Review", "Advise")
        assert person.page.url == asking
        person.choose(next(other for other in RULES if other != game))
        person.page.goto(bookmark)
        assert person.find("#answer").inner_text() == advice

    def test_play_and_review(self, visit, dealt, game, size):
        person = visit(size)
        person.choose(game)
        person.tap("Play", person.find("button[value=strong]"))
        person.answered()
        expect(person.find("#live .hand .card").first).to_be_attached()
        person.sit_down(dealt(game, **{SHORT[game]: 2}))
        person.tap("Tutor on")
        while not person.control("See the review").count():
            person.fits()
            expect(person.find("#moves :is(.prompt, h2)")).to_be_in_viewport()
            person.move()
        person.tap("See the review")
        person.answered()
        expect(person.find(".chart polyline.own")).to_be_visible()
        person.tap("Next move", "Next move", "Move before")
        expect(person.find(".steps h2")).to_contain_text("move 1 of")
        person.fits()
        person.tap("Review")
        games = person.find(".listed").count()
        expect(person.find(".listed").first).to_contain_text(re.compile("You (won|lost) in"))
        person.tap(person.find(".listed summary").first)
        with person.page.expect_download() as download:
            person.tap(person.find(".listed [download]").first)
        person.tap(person.find(".listed .danger").first)
        assert person.find(".listed").count() == games - 1
        person.find("#file").set_input_files(download.value.path())
        person.tap("Open", "Review")
        assert person.find(".listed").count() == games
        person.fits()

    def test_your_table(self, visit, game, size):
        person = visit(size)
        person.choose(game)
        person.find(f"[name={SHORT[game]}]").fill("2")
        person.tap("Play")  # which saves it on the way
        expect(person.find("h1")).to_contain_text("A new game")
        person.tap("Your table")
        expect(person.find("header")).to_contain_text("house rules")
        person.find("[name=players]").fill("many")
        person.tap("Save")
        expect(person.find("label:has([name=players]) + .error")).to_be_in_viewport()
        expect(person.find("[name=players]")).to_have_value("many")
        person.fits()
        person.tap("Pocket card")
        person.answered()
        expect(person.find(".pocket h2")).to_contain_text(RULES[game].title)
        person.fits()
        printed = person.page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", printed)) == 1
        with person.page.expect_download() as download:
            person.tap("Download as PDF")
        assert download.value.path().read_bytes().startswith(b"%PDF")


def test_hints_the_tutor_undo_and_reload(visit, dealt):
    person = visit("phone")
    person.sit_down(dealt("clubs"))
    table = person.find("#live").inner_text()
    person.tap("Hint")
    person.answered()
    expect(person.find("#hint .best")).to_be_in_viewport()
    person.tap("Tutor on", "Hint")
    person.tap(person.find("#hint .bar").first)
    expect(person.find("#frame .news")).to_contain_text("You bid")
    expect(person.find("#frame .news")).to_contain_text("Player 2 bid")
    person.await_turn()
    later = person.find("#live").inner_text()
    person.page.reload()
    assert person.find("#live").inner_text() == later != table
    person.tap("Undo")
    assert person.find("#live").inner_text() == table


def test_the_tutor_offers_to_take_a_blunder_back(visit, dealt):
    person = visit()
    person.sit_down(dealt("dirty-clubs"))
    person.tap("Bid 5")
    person.answered()
    expect(person.find(".remark")).to_contain_text("Better was")
    person.tap("Take it back")
    expect(person.find(".remark")).to_have_count(0)
    expect(person.control("Undo")).to_be_disabled()


def test_the_keyboard_is_enough(visit):
    person = visit(color_scheme="dark")
    person.choose("dirty-clubs")
    person.control("Advise").focus()
    keys = "Enter Enter Enter" + " ArrowRight Enter" * 4 + " ArrowDown Enter"
    for key in keys.split():
        person.page.keyboard.press(key)
        person.settled()
    person.answered()
    expect(person.find(".best")).to_be_visible()


def test_dark_mode_is_dark(visit):
    for scheme, is_dark in ("dark", True), ("light", False):
        colour = visit(color_scheme=scheme).page.evaluate(
            "getComputedStyle(document.body).backgroundColor"
        )
        assert (max(map(int, re.findall(r"\d+", colour))) < 60) == is_dark
