import pytest
from playwright.sync_api import sync_playwright

from relational import Puzzle
from relational.export import to_html
from relational.puzzle import Clue
from relational.reading import load, parse
from tests.puzzle.explain.checker import SatPuzzle

DESK, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
# Each element is what a finger would touch at its centre.
IS_IN_VIEW = """elements => elements.length > 0 && elements.every(element => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.parentNode.contains(document.elementFromPoint(x + width / 2, y + height / 2));
})"""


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
    page.on(
        "request", lambda sent: sent.url.startswith(tmp_path.as_uri()) or trouble.append(sent.url)
    )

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
    page.set_viewport_size(PHONE)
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


def test_the_address_holds_the_step(visit, tmp_path):
    (away := tmp_path / "away.html").write_text("<!doctype html><title>Away</title>")
    page = visit(load("einstein").explain())

    def state():
        label = page.text_content("#label")
        assert page.get_attribute("#position", "aria-valuetext") == label
        return label.split()[1], page.input_value("#position"), len(shown(page, "#grid .placed"))

    page.click("#steps a[href='#step-11']")
    page.click("#next")
    twelfth = state()
    assert (page.url.partition("#")[2], *twelfth[:2]) == ("step-12", "12", "12")
    page.go_back()
    page.wait_for_selector("a[href='#step-11'][aria-current]")
    page.go_forward()
    page.wait_for_selector("a[href='#step-12'][aria-current]")
    page.reload()
    assert state() == twelfth
    page.goto(away.as_uri())
    page.go_back()
    assert state() == twelfth


@pytest.mark.parametrize("screen", [DESK, PHONE], ids=["desk", "phone"])
def test_what_a_step_places_is_in_view(visit, screen):
    categories = {c: [f"{c}value{n}" for n in range(9)] for c in "abcdefgh"}
    clues = ["hvalue8 = 9", "avalue0 = 1", "avalue3 = hvalue8", "bvalue1 = 5 and gvalue7 = 5"]
    explanation = Puzzle(categories, clues).explain()
    page = visit(explanation)
    page.set_viewport_size(screen)
    for _ in explanation.steps:
        page.click("#next")
        assert page.locator("#grid .placed.changed").evaluate_all(IS_IN_VIEW)
        assert page.locator("#text").evaluate_all(IS_IN_VIEW)
    assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]


def test_the_start_asks_and_the_end_answers(visit):
    page = visit(parse("颜色: 红, 绿, 蓝\n红 = 1\nWhere is 绿?").explain())
    page.set_viewport_size(PHONE)
    assert page.title() == page.text_content("#text").split("\n")[0] == "Where is 绿?"
    assert page.locator("tbody th").evaluate("th => getComputedStyle(th).rotate") == "none"
    page.focus("#next")
    for _ in range(4):
        page.keyboard.press("Enter")
    assert "1 of 3 cells are forced" in page.text_content("#text")
    assert '"?"' not in page.text_content("#text")
    assert page.evaluate("document.activeElement.id") == "next"


def test_the_list_of_steps_nests_and_a_clash_is_marked(visit):
    sample = SatPuzzle(30, 5, 5)
    explanation = Puzzle(sample.categories, sample.clues).explain()
    inner = [step.text for outer in explanation.steps for step in outer.steps]
    assert shown(visit(explanation), "#steps > li > ol > li > a") == inner != []
    page = visit(Puzzle({"x": ["a", "b", "c"]}, ["a = 1", "c != 1", "b = 1"]).explain())
    assert shown(page, "#clues .clash") == ["a = 1", "b = 1"]


def test_print_has_the_clues_the_grid_and_the_steps_whole(visit):
    page = visit(load("einstein").explain())
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    assert not page.is_visible("#next")
    for part in ("#clues", "#board", "#steps"):
        assert page.locator(part).evaluate("box => box.clientHeight >= (box.scrollHeight || 1)")
