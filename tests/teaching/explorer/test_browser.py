"""Drives the page in Chromium."""

import re
import shutil
from pathlib import Path

import pytest

from leafrule.models.saving import load
from leafrule.wording import counted

pytestmark = pytest.mark.peer

OFF_THE_NETWORK = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium")
    assert path, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFF_THE_NETWORK.split())


@pytest.fixture
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    return expect


@pytest.fixture
def visit(browser):
    """Open an address. A script's error, or a request to anywhere else, fails the test."""
    page, faults = browser.new_page(reduced_motion="reduce"), []
    page.on("pageerror", faults.append)
    page.on("console", lambda x: "Content Security" in x.text and faults.append(x.text))

    def visit(address, width=1280):
        page.on("request", lambda x: x.url.startswith(address) or faults.append(x.url))
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(address)
        page.wait_for_selector("#verdict")
        return page

    yield visit
    page.close()
    assert faults == []


def tab(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def dots_in(page, node):
    card = page.locator(f'[data-node="{node}"] .face').bounding_box()
    boxes = ((int(dot.text_content()), dot.bounding_box()) for dot in page.locator(".dot").all())
    return sorted(
        number
        for number, box in boxes
        if 0 < box["x"] - card["x"] < card["width"] and 0 < box["y"] - card["y"] < card["height"]
    )


def test_the_keys_grow_the_restaurants_tree_and_its_rows_move_down(visit, serve, sample, expect):
    page = visit(serve(sample("restaurant")).address)
    assert dots_in(page, 0) == list(range(1, 13))
    page.keyboard.press("ArrowRight")
    expect(page.locator(".rank.chosen")).to_have_text("Patrons0.5409")
    assert [dots_in(page, node) for node in (1, 3)] == [[1, 3, 6, 8], [7, 11]]
    page.keyboard.press("End")
    expect(page.locator(".card.leaf")).to_have_count(8)
    page.locator(".card.empty").press("Enter")
    expect(page.locator("#verdict")).to_contain_text("no examples reach it")
    page.keyboard.press("Home")
    page.keyboard.press(" ")
    expect(page.locator("#count")).to_have_text("2 / 13")


def test_a_large_tree_folds_and_unfolds_to_the_leaves_that_learn_saves(
    visit, serve, sample, ok, expect
):
    page = visit(serve(table := sample("soybean"), "--algorithm", "c45").address)
    page.keyboard.press("End")
    assert page.locator('[data-node="0"] .face').bounding_box()["width"] > 80
    tab(page, "Unfold")
    expect(page.locator(".card.leaf")).to_have_count(61)
    ok("learn", table, "--save", "m.json")
    assert set(page.locator(".leaf .rows").all_text_contents()) == {
        f"#{rule.number} · {counted(rule.rows, 'row')}" for rule in load("m.json").rules()
    }


def test_the_tree_pans_and_zooms(visit, serve, sample):
    page = visit(serve(sample("iris")).address)
    before = (root := page.locator(".face")).bounding_box()
    page.keyboard.press("-")
    assert (smaller := root.bounding_box())["width"] < before["width"]
    page.mouse.move(100, 300)
    page.mouse.down()
    page.mouse.move(180, 300, steps=4)
    page.mouse.up()
    assert root.bounding_box()["x"] == pytest.approx(smaller["x"] + 80)
    page.keyboard.press("0")
    assert root.bounding_box() == pytest.approx(before)


def test_a_tree_of_your_own_is_scored_saved_and_undone(visit, serve, sample, ok, expect):
    page = visit(serve(sample("iris"), "--algorithm", "c45").address)
    tab(page, "Your tree")
    expect(page.locator("#scores tr").last).to_have_text("held-out accuracy96.0%–")
    page.select_option("#attribute", label="sepallength")
    expect(page.locator(".cut")).to_contain_text("sepallength")
    page.locator(".plot").first.drag_to(
        page.locator(".plot").first, target_position={"x": 300, "y": 50}
    )
    expect(page.locator(".card.own .title")).to_have_text("sepallength")
    expect(page.locator("#scores tr").last).to_have_text(re.compile(r"96\.0%\d+\.\d%"))
    threshold = page.input_value("#threshold")
    assert 6.5 < float(threshold) < 7.5
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("own.json")
    assert f"sepallength > {threshold}" in ok("show", "own.json")
    page.fill("#threshold", "99")
    page.keyboard.press("Enter")
    expect(page.locator("#problem")).to_contain_text("does not divide")
    page.click("#cut-off")
    expect(page.locator(".card")).to_have_count(1)
    for undone in ("sepallength", "petalwidth"):
        page.click("#undo")
        expect(page.locator('[data-node="0"] .title')).to_have_text(undone)


@pytest.mark.parametrize("options", [[], ["--target", "price", "--unpruned", "--min-leaf", "9"]])
def test_the_size_slider_moves_the_errors_the_tree_and_the_regions(
    visit, serve, sample, expect, options
):
    page = visit((server := serve(sample("homes"), *options)).address)
    tab(page, "Overfitting")
    sizes = server.explorer.answer("sizes")["sizes"]
    for key, size in (("End", sizes[-1]), ("Home", sizes[0])):
        page.press("#size", key)
        expect(page.locator(".readout b")).to_have_text([str(size["leaves"]), *size["errors"]])
        expect(page.locator(".card.leaf")).to_have_count(size["leaves"])
        expect(page.locator("#regions rect").nth(5)).to_have_count(int(key == "End"))


def test_the_file_replays_by_itself_at_a_phones_width(visit, sample, ok, expect):
    ok("explore", table := sample("iris"), "--output", "lesson.html")
    page = visit(Path("lesson.html").resolve().as_uri(), width=360)
    expect(page.locator("footer")).to_contain_text("holds all 150 rows")
    tab(page, "Forward")
    page.click(".rank.chosen")
    expect(page.locator(".cut")).to_have_text("petallength ≤ 1.9 gains 0.9183")
    for name, sign in {
        "Your tree": "#scores",
        "Overfitting": "#regions",
        "Coin": "#chance",
        "One row": "#rule",
    }.items():
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        tab(page, name)
        expect(page.locator(sign)).to_be_visible()
    leaves = ok("learn", table, "--algorithm", "id3", "--format", "leaves").splitlines()
    expect(page.locator("#rule")).to_have_text(leaves[0])


def test_names_and_values_stay_text(visit, serve, write, expect):
    name, value = "<img src=x>", "</script><img src=y>"
    page = visit(serve(write(f"{name},<img>\n{value},<img src=z>\nb,no\n")).address)
    page.keyboard.press("End")
    expect(page.locator("#verdict")).to_contain_text(f"Winner: {name}")
    tab(page, "One row")
    expect(page.locator("#rule")).to_contain_text(f"<{name} == {value}>")
    assert page.locator("img").count() == 0
