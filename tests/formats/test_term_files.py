import pytest
from lxml import etree
from translate.storage.tbx import tbxfile
from xlsxwriter import Workbook

from crosspair.errors import InputError
from crosspair.formats.bitext import read_bitext
from crosspair.formats.pairs import read_pairs
from crosspair.formats.table_input import read_rows
from crosspair.formats.table_output import write_table
from crosspair.formats.tbx import read_tbx
from crosspair.formats.term_list import Choice, read_glossary, read_terms
from crosspair.formats.tmx_output import Unit, write_tmx
from crosspair.terms.glossary import Glossary, TermPair

TERMS = ["=SUM(A1)", "acide, gras", "R&D <été>"]
PAIRS = list(zip(TERMS, ["=SUM(B1)", "fatty acid", 'R&D "summer"'], strict=True))
GLOSSARY = Glossary(TermPair, [TermPair(*pair, 0.9) for pair in PAIRS], ("fr", "en-GB"))
CHOICES = Choice("source", None, "fr"), Choice("target", None, "en")


@pytest.mark.parametrize(
    ("name", "text", "column"),
    [
        ("list.txt", "=SUM(A1)\r\n\r\n acide, gras \r\nR&D <été>", None),
        ("list.csv", 'Term\n=SUM(A1)\n"acide, gras"\nR&D <été>\n', None),
        ("list.csv", 'My terms\n\nFrench\n=SUM(A1)\n"acide, gras"\nR&D <été>\n', "french"),
        ("list.csv", "My terms\n\nid;label\n1;=SUM(A1)\n;\n2;acide, gras\n3;R&D <été>\n", None),
        ("list.tsv", "Français\n=SUM(A1)\nacide, gras\nR&D <été>\n", None),
        ("list.tsv", "EN\tFR\na\t=SUM(A1)\nb\tacide, gras\nc\tR&D <été>\n", None),
        ("list.tsv", "a\t=SUM(A1)\nb\tacide, gras\nc\tR&D <été>\n", "2"),
    ],
)
def test_lists_as_people_save_them(name, text, column, tmp_path):
    (tmp_path / name).write_bytes(text.encode("utf-8-sig"))
    assert read_terms(tmp_path / name, Choice("source", column, "fr")) == TERMS


def test_a_missing_or_ambiguous_column_is_named_with_those_that_exist(tmp_path):
    write_table(tmp_path / "list.xlsx", ["French", "English"], PAIRS)
    with pytest.raises(InputError, match="no column 'German', only 'French', 'English'"):
        read_terms(tmp_path / "list.xlsx", Choice("source", "German"))
    with pytest.raises(InputError, match=r"'French', 'English'\. Choose one with --tgt-column"):
        read_terms(tmp_path / "list.xlsx", Choice("target"))


@pytest.mark.parametrize("name", ["out.tsv", "out.xlsx", "out.jsonl", "out.parquet", "out.tbx", "out.tbx.gz"])
def test_what_is_written_reads_back(name, tmp_path):
    GLOSSARY.write(tmp_path / name)
    assert read_glossary(tmp_path / name, CHOICES) == PAIRS
    assert read_terms(tmp_path / name, CHOICES[0]) == TERMS


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        (["English", "Remarks", "French"], ("fr", "en")),
        (["English (UK)", "id", "Français"], ("fr", None)),
        (["EN", "No", "FR"], (None, "en")),
    ],
)
def test_languages_choose_the_columns_of_glossaries_and_bitexts(header, languages, tmp_path):
    write_table(path := tmp_path / "list.xlsx", header, [(english, "a remark", french) for french, english in PAIRS])
    choices = Choice("source", None, languages[0]), Choice("target", None, languages[1])
    assert read_glossary(path, choices) == PAIRS
    assert list(read_bitext(path, None, *languages)) == [("", ""), *PAIRS]
    assert read_glossary(path, [Choice("source"), Choice("target")]) == [pair[::-1] for pair in PAIRS]
    assert list(read_bitext(path)) == [("", ""), *(pair[::-1] for pair in PAIRS)]


@pytest.mark.parametrize(("name", "header"), [("gold.tsv", ["French", "en"]), ("gold.jsonl", ["left", "right"])])
def test_a_header_is_never_a_pair(name, header, tmp_path):
    write_table(tmp_path / name, header, PAIRS)
    assert read_pairs(tmp_path / name) == read_glossary(tmp_path / name, CHOICES) == PAIRS


def test_markup_is_never_taken_for_terms(tmp_path):
    write_tmx(tmp_path / "list.tmx", [Unit(*pair) for pair in PAIRS], "fr", "en")
    assert read_terms(tmp_path / "list.tmx", Choice("target", None, "fr")) == TERMS
    assert read_glossary(tmp_path / "list.tmx", CHOICES) == PAIRS
    (tmp_path / "list.html").write_text("<ul>\n<li>ponor</li>\n</ul>")
    with pytest.raises(InputError, match="a document, not a list of terms"):
        read_terms(tmp_path / "list.html", CHOICES[0])


def test_translate_toolkit_reads_the_termbase(tmp_path):
    GLOSSARY.write(tmp_path / "out.tbx")
    assert [(unit.source, unit.target) for unit in tbxfile.parsefile(str(tmp_path / "out.tbx")).units] == PAIRS


def test_version_3(tmp_path):
    GLOSSARY.write(tmp_path / "out.tbx", tbx_version=3)
    path = "/t:tbx/t:text/t:body/t:conceptEntry/t:langSec[@xml:lang='fr']/t:termSec/t:term/text()"
    assert etree.parse(tmp_path / "out.tbx").xpath(path, namespaces={"t": "urn:iso:std:iso:30042:ed-2"}) == TERMS
    assert read_glossary(tmp_path / "out.tbx", CHOICES) == PAIRS
    with pytest.raises(InputError, match=r"holds fr, en-gb\. Choose a language with --src-lang"):
        read_terms(tmp_path / "out.tbx", Choice("source"))


def test_entities_are_not_expanded(tmp_path):
    entry = '<termEntry><langSet xml:lang="en"><tig><term>cave &more;</term></tig></langSet></termEntry>'
    (tmp_path / "in.tbx").write_text(f'<!DOCTYPE martif [<!ENTITY more "expanded">]><martif>{entry}</martif>')
    assert "expanded" not in read_terms(tmp_path / "in.tbx", Choice("source"))[0]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("ibm.tbx", 5),
        ("maryland.tbx", 1),
        ("medtronic.tbx", 3),
        ("sdlx-termbase.tbx.gz", 223),
        ("windows-1254.tbx", 1),
        ("tbx3-basic-astronomy.tbx", 45),
    ],
)
def test_real_termbases(data, name, count):
    assert len(read_tbx(data / "formats" / name)) == count
    assert len(read_terms(data / "formats" / name, CHOICES[1])) >= count


def test_a_workbook_with_a_title_ids_and_an_empty_first_sheet(tmp_path):
    with Workbook(tmp_path / "list.xlsx") as book:
        book.add_worksheet()
        sheet = book.add_worksheet()
        for row, cells in (1, ["Karst"]), (3, ["id", "term"]), (4, [7, " ponor "]), (6, [8, "polje"]):
            sheet.write_row(row, 0, cells)
    assert list(read_rows(tmp_path / "list.xlsx")) == [(4, ["id", "term"]), (5, ["7", "ponor"]), (7, ["8", "polje"])]
    (tmp_path / "list.xlsx").write_text("ponor")
    with pytest.raises(InputError, match="not a readable Excel workbook"):
        read_terms(tmp_path / "list.xlsx", Choice("source"))
