"""Each job in Chromium, from upload through a correction to a checked download."""

import re

import pytest
from lxml import etree
from python_calamine import CalamineWorkbook

expect = pytest.importorskip("playwright.sync_api").expect

DRAGGED = "([name, text]) => { const held = new DataTransfer(); held.items.add(new File([text], name)); return held }"
MARKUP = "<img src=x onerror=alert(1)>"


def start(page, title, wait_for=".row.current", **slots):
    page.get_by_role("link", name=title, exact=True).click()
    for slot, files in slots.items():
        folder = not isinstance(files, list | dict) and files.is_dir()
        chooser = "[webkitdirectory]" if folder else "[type=file]:not([webkitdirectory])"
        page.locator(f"[data-slot={slot}] {chooser}").set_input_files(files)
        expect(page.locator(f"[data-slot={slot}]")).to_contain_class("filled")
    if wait_for:
        submit(page, wait_for)


def submit(page, wait_for=".row.current"):
    page.get_by_role("button", name="Start").click()
    page.locator(wait_for).first.wait_for(timeout=600_000)  # a first job compiles kernels


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text if isinstance(text, bytes) else text.encode()}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#desk")).not_to_have_attribute("aria-busy", "true", timeout=60_000)


def go(page, link):
    with page.expect_navigation():
        page.get_by_role("link", name=link).first.click()


def choose(page, text):
    page.locator(".row", has_text=text).first.locator(".side").first.click()


def download(page, name):
    page.locator(".menu summary").click()
    with page.expect_download() as event:
        page.get_by_role("link", name=name).click()
    assert event.value.suggested_filename == name
    return event.value.path()


def memory(page):
    return dict(tuple(unit.xpath(".//seg/text()")) for unit in etree.parse(download(page, "memory.tmx")).iter("tu"))


def sheet(page, name):
    with download(page, name).open("rb") as stream:
        return CalamineWorkbook.from_filelike(stream).get_sheet_by_index(0, load_merged_cells=False).to_python()[1:]


def test_documents_to_memory(page, example):
    start(page, "Documents to translation memory", source=example / "fr", target=example / "en")
    expect(page.locator(".chip")).to_contain_text("fr → en")
    expect(page.locator(".row")).to_have_count(6)
    assert page.locator(".row mark").count() > 6
    assert memory(page)["Régler les freins"] == "Adjusting the brakes"

    choose(page, "freins.txt")
    press(page, "r")
    assert "Régler les freins" not in memory(page)
    choose(page, "atelier.txt")
    press(page, "p")
    page.get_by_label("Or any other").fill("locks.txt")
    press(page, "Enter")
    pairs = {row[0]: row[1] for row in sheet(page, "documents.xlsx")}
    assert (len(pairs), pairs["atelier.txt"]) == (5, "locks.txt")
    press(page, "u", "Control+z")
    expect(page.locator(".row")).to_have_count(6)

    go(page, "Terms")
    choose(page, "flat tyre")
    press(page, "e")
    expect(page.locator("dialog .examples mark").first).to_have_text("crevaison")
    page.get_by_label("Target (en)").fill("puncture")
    press(page, "Enter")
    terms = etree.parse(download(page, "glossary.tbx")).xpath("//term/text()")
    assert terms[terms.index("crevaison") + 1] == "puncture"

    page.locator(".chip").click()
    page.get_by_label("Target", exact=True).fill("en-GB")
    press(page, "Enter")
    assert 'xml:lang="en-GB"' in download(page, "memory.tmx").read_text("utf-8")
    assert "puncture" in download(page, "report.html").read_text("utf-8")


def test_two_texts_by_keyboard_alone(page, example):
    start(page, "Align two texts", source=example / "fr" / "freins.txt", target=example / "en" / "brakes.txt")
    original = list(memory(page).items())
    with page.expect_navigation():
        page.keyboard.press("Escape")
        page.keyboard.press("Enter")
    rows, title = page.locator(".row"), original[0]
    press(page, *"k" * len(original), "a", "m")
    expect(rows).to_have_count(len(original) - 1)
    assert f"{original[1][0]} {original[2][0]}" in memory(page)

    press(page, "s")
    expect(page.locator("#preview .columns")).to_have_count(2)
    press(page, "Control+Enter")
    assert list(memory(page).items()) == original

    press(page, "4")
    moved = memory(page)
    assert original[1][0] not in moved
    assert moved[original[2][0]] == f"{original[1][1]} {original[2][1]}"
    press(page, "l")
    assert list(memory(page).items()) == original
    assert [row[3] for row in sheet(page, "sentences.xlsx") if tuple(row[:2]) == title] == ["accepted"]

    press(page, "d", "Tab")
    with page.expect_download() as event:
        page.keyboard.press("Enter")
    assert event.value.suggested_filename == "memory.tmx"


def test_term_lists(page, example):
    start(page, "Match two term lists", None)
    dragged = page.evaluate_handle(DRAGGED, ["terms.txt", (example / "terms.fr.txt").read_text("utf-8")])
    page.locator("[data-slot=source]").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator("[data-slot=source]")).to_contain_text("terms.txt")
    page.get_by_label("Pasted target terms").fill((example / "terms.en.txt").read_text("utf-8"))
    submit(page)
    choose(page, "chargeur")
    press(page, "p")
    expect(page.locator(".candidates label").first).to_contain_text("Its partner now")
    page.get_by_label("Or any other").fill("nothing like it")
    press(page, "Enter")
    expect(page.locator("#details [role=alert]")).to_contain_text("Nothing on the other side")
    page.get_by_label("Or any other").fill("cable")
    press(page, "Enter")
    pairs = {row[0]: row[1] for row in sheet(page, "glossary.xlsx")}
    assert (pairs["chargeur"], pairs["frein à disque"]) == ("cable", "disc brake")
    assert "câble" not in pairs
    go(page, "No partner")
    expect(page.locator(".row", has_text="câble")).to_have_count(1)


def test_glossary_and_threshold(page, aligned):
    start(page, "Extract a glossary", source=aligned / "memory.tmx")
    scores = [float(text) for text in page.locator(".row .badge").all_inner_texts()]
    assert scores == sorted(scores)
    before = sheet(page, "glossary.xlsx")
    doubtful = page.locator(".row .term").first.inner_text()
    page.locator(".row").first.get_by_role("button", name="Accept").click()
    expect(page.locator("#toast")).to_contain_text("Accepted")
    press(page, "t", "End", "ArrowLeft")
    expect(page.locator("#toast")).to_contain_text("threshold to 0.99")
    expect(page.locator("#threshold")).to_be_focused()
    wanted = [row[0] for row in before if row[2] >= 0.99 or row[0] == doubtful]
    assert len(wanted) < len(before)
    assert etree.parse(download(page, "glossary.tbx")).xpath("//term/text()")[::2] == wanted


def test_search(page, example):
    start(page, "Search across languages", "#query", documents=sorted((example / "en").iterdir()))
    page.locator("#query").fill("circuit hydraulique")
    press(page, "Enter")
    expect(page.locator(".row.current")).to_contain_text("brakes.txt")
    press(page, "v")
    expect(page.locator("dialog .reading")).to_contain_text("Adjusting the brakes")
    expect(page.locator("dialog mark", has_text="hydraulic")).to_be_visible()
    press(page, "Escape", "a")
    assert download(page, "judgements.qrels").read_text() == "1 0 brakes.txt 1\n"
    assert sheet(page, "hits.xlsx")[0][:3] == ["circuit hydraulique", 1, "brakes.txt"]


def test_reuse(page, example):
    start(page, "Check for reuse", checked=example / "fr", sources=example / "en")
    go(page, "atelier.txt")
    expect(page.locator(".checked .kept").first).to_contain_text("mercredi")
    expect(page.locator(".row.current")).to_contain_text("Wednesday")
    assert "Wednesday" in download(page, "report.html").read_text("utf-8")
    press(page, *"r" * page.locator(".row").count())
    expect(page.locator("#share")).to_have_text("0%")
    report = download(page, "report.html").read_text("utf-8")
    assert "Wednesday" not in report
    assert re.search("[1-9] dismissed", report)
    assert "freins.txt" in (flagged := {row[0] for row in sheet(page, "passages.xlsx")})
    assert "atelier.txt" not in flagged


def test_scoring_and_running_again(page, example):
    result = text_file("pairs.tsv", "freins.txt\tbrakes.txt\nbalade.txt\tlocks.txt\n")
    start(page, "Score against a gold file", ".metrics", result=result, gold=example / "gold.tsv")
    expect(page.locator(".figure", has_text="Precision")).to_contain_text("0.500")
    go(page, "Run again")
    page.locator("[data-slot=result] input").set_input_files(text_file("pairs.tsv", "freins.txt\tbrakes.txt\n"))
    submit(page, ".metrics")
    assert sheet(page, "scores.xlsx") == [[1, pytest.approx(1 / 6), pytest.approx(2 / 7), 1, 1, 6]]


def test_uploaded_folder_in_two_tabs(page, aligned):
    start(page, "Review a finished folder", folder=aligned)
    go(page, "Sentences")
    source = page.locator(".row .text").first.inner_text()
    other = page.context.new_page()
    other.goto(page.url)
    press(page, "r")
    press(other, "a")
    expect(other.locator("#toast")).to_contain_text("changed in another tab")
    expect(other.get_by_role("link", name="Rejected")).to_contain_text("1")
    assert source not in memory(other)


def test_example_is_one_click_away(page):
    page.get_by_role("button", name="Try the example").click()
    expect(page.locator(".row")).to_have_count(6, timeout=600_000)
    assert "token" not in page.url


def test_markup_stays_text(page, example):
    source, target = (
        text_file(f"{MARKUP}.txt", f"{MARKUP}</textarea> " + (example / name).read_text("utf-8"))
        for name in ("fr/freins.txt", "en/brakes.txt")
    )
    start(page, "Align two texts", source=source, target=target)
    expect(page.locator("h1")).to_contain_text(MARKUP)
    choose(page, MARKUP)
    press(page, "e")
    expect(page.locator("dialog textarea").first).to_have_value(re.compile(re.escape(f"{MARKUP}</textarea>")))
    press(page, "Escape", "a")
    expect(page.locator("#toast")).to_contain_text(MARKUP)
    assert page.locator("main img, #toast img").count() == 0
    assert "<img" not in download(page, "report.html").read_text("utf-8")
    go(page, "crosspair")
    assert page.locator("main img").count() == 0


def test_persian_runs_right_to_left_after_a_latin_name(page):
    page.get_by_role("link", name="Match two term lists").click()
    page.get_by_label("Pasted source terms").fill("Debian نسخه پایدار\nسرور Apache")
    page.get_by_label("Pasted target terms").fill("Debian stable release\nApache server")
    submit(page, ".desk")
    page.goto(page.url.partition("?")[0] + ("" if page.locator(".row", has_text="Debian").count() else "?show=alone"))
    expect(page.locator(".text", has_text="نسخه")).to_have_css("direction", "rtl")
    expect(page.locator(".text", has_text="stable")).to_have_css("direction", "ltr")


def test_bad_uploads_get_a_clear_message(page, example):
    start(page, "Align two texts", None, source=example / "fr" / "freins.txt")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_have_text("Add a file under “Target text”.")
    target = page.locator("[data-slot=target] input")
    target.set_input_files(text_file("large.txt", "word " * 500_000))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_contain_text("the limit for one job is 2 MB")
    target.set_input_files(text_file("broken.pdf", b"%PDF-1.7\n\x00\x01\x02"))
    submit(page, "text=could not finish")
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"^broken\.pdf: "))
    go(page, "Try again")
    page.locator("[data-slot=target]").get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert")).to_have_text("Add a file under “Target text”.")
    page.get_by_label("Pasted target text").fill((example / "en" / "brakes.txt").read_text("utf-8"))
    submit(page)
