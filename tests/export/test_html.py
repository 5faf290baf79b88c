import pytest
from playwright.sync_api import sync_playwright

from relational import Puzzle
from relational.export import to_html
from relational.puzzle import Clue
from relational.reading import load
from tests.puzzle.explain.checker import SatPuzzle


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, tmp_path):
    page, file, trouble = browser.new_page(), tmp_path / "page.html", []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda it: it.url == file.as_uri() or trouble.append(it.url))

    def visit(explanation):
        file.write_text(to_html(explanation), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield visit
    page.close()
    assert not trouble


def shown(page, selector):
    return page.locator(selector).all_text_contents()


def test_buttons_and_keys_step_through_the_riddle(visit):
    riddle = load("einstein")
    explanation = riddle.explain()
    page = visit(explanation)
    assert page.is_disabled("#back")
    page.click("#next")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert shown(page, "#text") == [explanation.steps[2].text]
    assert shown(page, "#clues .used") == [riddle.clues[13].text]
    assert shown(page, "#grid .used") == ["Norwegian"]
    assert shown(page, "#grid .placed.changed") == ["blue"]
    assert len(shown(page, "#grid .struck.changed")) == 8
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert shown(page, "#grid .placed") == ["milk"]
    page.keyboard.press("End")
    assert page.is_disabled("#next")
    (street,) = riddle.solve().solutions
    solution = [house[category] for category in riddle.categories for house in street]
    assert shown(page, "#grid span:not(.struck)") == solution
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_supposition_is_taken_back_once_it_is_refuted(visit):
    sample = SatPuzzle(30, 5, 5)
    explanation = Puzzle(sample.categories, sample.clues).explain()
    index, step = next((i, step) for i, step in enumerate(explanation.steps) if step.supposes)
    page = visit(explanation)
    for _ in range(index):
        page.keyboard.press("ArrowRight")
    before = shown(page, "#grid span:not(.struck)")
    for inner in (step, *step.steps):
        page.keyboard.press("ArrowRight")
        assert shown(page, "#text") == [inner.text]
        assert shown(page, "#grid .supposed") == [step.supposes.value]
    page.keyboard.press("ArrowRight")
    assert shown(page, "#grid .changed") == [step.supposes.value]
    assert len(shown(page, "#grid span:not(.struck)")) == len(before) - 1


def test_users_text_stays_text(visit):
    nasty = ["</script><i>x</i>", "<!--<script>", "$data &amp; ${style}"]
    clue = Clue("<b>bold</b>", f'"{nasty[0]}" = 1')
    page = visit(Puzzle({"<u>": nasty}, [clue], title="</title><s>").explain())
    page.click("#next")
    assert page.title() == "</title><s>"
    assert shown(page, "#grid span")[:3] == nasty
    assert shown(page, "#clues li") == [clue.text]
    assert nasty[0] in shown(page, "#text")[0]
    assert page.locator("i, b, u, s").count() == 0


def test_a_hint_starts_from_what_is_known_and_rows_have_their_own_names(visit):
    categories = {"name": ["Ann", "Bo", "Cy"], "price": ["$20", "$10", "$15"]}
    puzzle = Puzzle(categories, ["price(Ann) > price(Bo)"], order_by="price")
    page = visit(puzzle.hint(["Cy = $10"]))
    assert shown(page, "#grid th") == ["", "$10", "$15", "$20", "name"]
    assert shown(page, "#grid .placed") == ["Cy"]
