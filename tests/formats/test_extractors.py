"""The text of HTML, Markdown, Word and PDF files."""

import html as escaping
import shutil
import subprocess

import pytest

from crosspair.errors import InputError
from crosspair.formats.extractors import docx, html, markdown, pdf
from crosspair.text.split import split_sentences

PROSE = "The brakes of a bicycle need a check before every long ride."


def blocks(markup):
    return html.text_of(markup.encode(), None).split("\n\n")


def test_neighbouring_blocks_stay_apart_and_inline_tags_do_not_cut_words():
    page = """<title>Tab</title><style>p{}</style><h1>Head</h1><p>A <b>bo</b>ld\n  word&nbsp;!<br>Next
    <script>x()</script><ul><li>one<li>two</ul><table><tr><td>left<td>right</table>
    <div>out<div>in</div>after</div><pre>a\n  b</pre><!-- c -->"""
    assert blocks(page) == [
        "Head",
        "A bold word\xa0!\nNext",
        "one",
        "two",
        "left",
        "right",
        "out",
        "in",
        "after",
        "a\nb",
    ]


def test_furniture_goes_and_an_articles_own_header_stays():
    page = f"""<header>Shop</header><nav>Home</nav><div class="cookie-banner">Accept</div>
    <ul id="main-menu"><li>Buy</ul>
    <article><header>Brakes</header><p>{PROSE}</p><aside>A tip</aside></article><footer>Imprint</footer>"""
    assert blocks(page) == ["Brakes", PROSE, "A tip"]
    titled = f'<p>{PROSE}</p><div id="informed-consent"><h2>Consent</h2>Ask first.</div>'
    assert blocks(titled) == [PROSE, "Consent", "Ask first."]
    assert blocks(f"<div>Offers</div><main>{PROSE}</main>") == [PROSE]


@pytest.mark.parametrize(
    "page",
    [
        '<div class="has-navbar"><p>{}</p></div>',
        "<form><p>{}</p></form>",
        "<header><p>{}</p>",
        "<main></main><p>{}</p>",
        '<?xml version="1.0"?><html><head><script src="a.js"/></head><body><p>{}</p></body></html>',
        "<html><head><title>x</title><p>{}</p>",
        "<html><body></body></html><p>{}</p>",
        "<font>" * 500 + "{}",
    ],
    ids=range(8),
)
def test_boilerplate_removal_never_takes_the_content(page):
    assert blocks(page.format(PROSE)) == [PROSE]


def test_a_page_is_decoded_as_it_declares():
    page = '<meta charset="windows-1251"><p>Привет</p>'
    assert html.text_of(page.encode("cp1251"), None) == "Привет"


def test_markdown_loses_its_marks():
    text = (
        "---\ntitle: x\n---\n# Head\nA [link](http://a/) and\n**bold** `code`.\n\n- one\n- two\n\n|a|b|\n|-|-|\n|c|d|\n"
    )
    assert markdown.text_of(text.encode(), None).split("\n\n") == [
        "Head",
        "A link and bold code.",
        "one",
        "two",
        *"abcd",
    ]


def test_word_tables_notes_boxes_and_tracked_changes(make):
    def run(text, properties=""):
        return f"<w:r>{properties}<w:t>{text}</w:t></w:r>"

    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    body = f"""<w:p>{run("Sp")}<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:ins>{run("lit ")}</w:ins>
      <w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>
      <w:r><w:instrText>PAGE</w:instrText></w:r>{run("secret", "<w:rPr><w:vanish/></w:rPr>")}{run("word")}</w:p>
      <w:tbl><w:tr><w:tc><w:p>{run("Left")}</w:p></w:tc><w:tc><w:p>{run("a")}<w:r><w:tab/></w:r>{run("b")}</w:p></w:tc>
      </w:tr></w:tbl>"""
    data = make.docx(body, f"<w:footnote><w:p>{run('A note')}</w:p></w:footnote>")
    assert docx.text_of(data, None).split("\n\n") == ["Split word", "Boxed", "Left", "a b", "A note"]


def printed(*lines, x=50, top=700):
    return [(x, top - 12 * number, line) for number, line in enumerate(lines) if line]


def test_pdf_lines_and_hyphens_are_rejoined_across_pages(make):
    first = printed(
        "Translation",
        "",
        "A well-known fact is that a good trans-",
        "lation takes time, and that any well-",
        "known author wants one for all of Anglo-",
        "Saxon Europe. It ends on a full line too.",
        "This sentence is in the same paragraph.",
        "Done.",
        "The next paragraph has no gap above it and",
    )
    running = [
        [(50, 770, "Annual report"), *page, (300, 30, str(number))]
        for number, page in enumerate([first, printed("goes on overleaf.")], 1)
    ]
    assert pdf.text_of(make.pdf(*running), None).split("\n\n") == [
        "Translation",
        "A well-known fact is that a good translation takes time, and that any well-known author wants one for all of "
        "Anglo-Saxon Europe. It ends on a full line too. This sentence is in the same paragraph. Done.",
        "The next paragraph has no gap above it and goes on overleaf.",
    ]


@pytest.mark.parametrize("brackets", ["()", ")("], ids=["by shape", "by meaning"])
def test_right_to_left_pdf_text_is_in_reading_order(make, brackets):
    # As printed, from the left.
    glyphs = [
        *".",
        *"دارد"[::-1],
        *" ۱۲۵ ",
        brackets[0],
        *"Debian Linux",
        brackets[1],
        *" م",
        "لا",
        *"س ",
        *"این"[::-1],
    ]
    assert pdf.text_of(make.pdf([(50, 700, glyphs)]), None) == "این سلام (Debian Linux) ۱۲۵ دارد."


def test_a_persian_phrase_in_an_english_line(make):
    line = f"They always say {'صبح بخیر'[::-1]} when they meet in the street."
    assert pdf.text_of(make.pdf(printed(line)), None) == "They always say صبح بخیر when they meet in the street."


def test_a_scan_is_refused_with_the_remedy(make):
    with pytest.raises(InputError, match=r"has no text\. .*OCR"):
        pdf.text_of(make.pdf([], []), None)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is absent")
def test_libreoffice_exports_keep_the_sentences_of_french_and_persian(news, save, read, tmp_path):
    texts = {}
    for language, direction in ("fr", "ltr"), ("fa", "rtl"):
        paragraphs = [" ".join(news(language)[start : start + 3]) for start in range(0, 90, 3)]
        texts[language] = "\n".join(paragraphs)
        body = "".join(f'<p dir="{direction}">{escaping.escape(paragraph)}</p>' for paragraph in paragraphs)
        save(f"in/{language}.html", f'<html><meta charset="utf-8"><body>{body}')
    for kind in "pdf", "docx:MS Word 2007 XML":
        command = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--convert-to", kind]
        command += ["--infilter=HTML (StarWriter)", "fr.html", "fa.html"]
        subprocess.run(command, cwd=tmp_path / "in", capture_output=True, check=True)

    def sentences(text, language):
        found = split_sentences([text], language)
        return {" ".join(text[start:end].split()) for start, end in zip(found.starts, found.ends, strict=True)}

    extracted, skips = read(tmp_path / "in")
    assert (len(extracted), skips) == (6, [])
    for name, text in extracted.items():
        wanted = sentences(texts[name[:2]], name[:2])
        assert len(wanted & sentences(text, name[:2])) >= (0.9 if name.endswith("pdf") else 1) * len(wanted), name
