"""The exports of translation tools, and spreadsheets, as bitexts and dictionaries."""

import re

import pytest

from crosspair.errors import InputError
from crosspair.formats.bitext import read_bitext
from crosspair.formats.dictionary import read_dictionary
from crosspair.formats.table_output import write_table
from crosspair.formats.tbx import read_tbx
from crosspair.formats.warc_records import read_records
from crosspair.formats.xliff import read_units

MARKUP = re.compile(r"</?(b|i|u|p|a|br|img|font|span|cf|bpt|ept|ph|mrk|g|x)\b[^<>]*>|\{\\|&lt;|&amp;", re.IGNORECASE)


def test_each_sample_gives_the_units_that_its_readme_states(data):
    folder = data / "formats"
    stated = re.findall(r"^\| `(\S+)` \| (\d+) \|", (folder / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(stated) == len(list(folder.iterdir())) - 1
    for name, count in stated:
        path = folder / name
        if ".warc" in name:
            assert [isinstance(record[0], dict) for record in read_records(path)] == [True] * int(count), name
            continue
        pairs = list(read_bitext(path))
        units = read_tbx(path) if ".tbx" in name else pairs if ".tmx" in name else list(read_units(path))
        assert len(units) == int(count), name
        assert any(all(pair) for pair in pairs), name
        assert not [text for pair in pairs for text in pair if MARKUP.search(text)], name


def test_real_xliff_segments(data):
    def pairs(name, *languages):
        return list(read_bitext(data / "formats" / name, None, *languages))

    assert pairs("heartsome-utf16.xlf")[0] == ("This is the first test.", "这是第一个测试。")
    assert pairs("trados-studio-docx.sdlxliff", "fr", "en")[3] == ("Et plus.", "And more.")
    assert sum(map(all, pairs("trados-studio-states.sdlxliff"))) == 7
    translated = list(filter(all, pairs("xliff2-example.xlf", "en", "fr")))
    assert translated == [("High Altitude Birds", "Oiseaux de haute altitude")]


def test_xliff_inline_text_stays_and_codes_and_deletions_go(save):
    unit = """<trans-unit id="1"><source>A <g id="1">red</g><x id="2"/> car<ph>&lt;br&gt;</ph></source>
    <target>Une <mrk mtype="x-sdl-deleted">auto </mrk>voiture <g id="1">rouge</g></target></trans-unit>"""
    content = f'\n<?xml version="1.0"?><xliff><file source-language="en" target-language="fr">{unit}</file></xliff>'
    assert list(read_bitext(save("export.xml", content))) == [("A red car", "Une voiture rouge")]


def test_html_in_a_software_string_goes_unless_it_is_the_subject(save):
    unit = "<unit><segment><source>&lt;b>Go&lt;/b>&lt;br>on</source><target>Use &lt;b></target></segment></unit>"
    assert list(read_bitext(save("a.xlf", f"<xliff>{unit}</xliff>"))) == [("Go on", "Use <b>")]


def test_the_texts_languages_choose_among_those_of_a_dictionary(data):
    path = data / "formats" / "tbx3-basic-astronomy.tbx"
    assert ("estrella", "star") in {
        (one.lower(), other.lower()) for one, other in read_dictionary(path, None, ("es", "en"))
    }
    assert list(read_dictionary(path, None, ("gl", "en"))) == list(read_dictionary(path))
    with pytest.raises(InputError, match="has no text in 'gl'"):
        list(read_bitext(path, None, "gl", "en"))


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "jsonl", "tsv.zst"])
def test_tables_are_bitexts_and_dictionaries(tmp_path, extension):
    rows = [(1, "Haus", "house", "maison"), (2, "Rad", "wheel", "roue")]
    write_table(path := tmp_path / f"a.{extension}", ["No", "de_DE", "EN-us", "fr"], rows)
    for pairs in read_bitext(path, None, "fr", "en"), read_dictionary(path, None, ("fr", "en")):
        assert list(filter(any, pairs)) == [("maison", "house"), ("roue", "wheel")]


def test_a_dataset_of_nested_translations(save):
    path = save("a.jsonl", '{"id": 1, "translation": {"de": "Haus", "en": "house"}}\n')
    assert list(read_bitext(path)) == [("Haus", "house")]


@pytest.mark.parametrize("kind", ["tmx", "xlf", "tbx", "docx"])
def test_xml_readers_expand_no_entities_and_load_no_dtd(make, save, read, kind):
    secret, dtd = save("secret.txt", "SECRET"), save("own.dtd", "<!not a DTD")
    doctype = f'<!DOCTYPE x SYSTEM "{dtd.as_uri()}" [<!ENTITY a "SECRET"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    text = "plain &a;&b;"
    if kind == "docx":
        found = read(save("a.docx", make.docx(f"<w:p><w:t>{text}</w:t></w:p>", doctype=doctype)))
    else:
        bodies = {
            "tmx": "<tu>{}</tu>".format("".join(f'<tuv lang="{tag}"><seg>{text}</seg></tuv>' for tag in ("en", "fr"))),
            "xlf": f"<trans-unit><source>{text}</source><target>x</target></trans-unit>",
            "tbx": "<termEntry>{}</termEntry>".format(
                "".join(f'<langSet lang="{tag}"><term>{text}</term></langSet>' for tag in ("en", "fr"))
            ),
        }
        found = list(read_bitext(save(f"a.{kind}", f"{doctype}<x>{bodies[kind]}</x>")))
    assert "plain" in str(found)
    assert "SECRET" not in str(found)


def test_the_lexicon_command_takes_xliff(run, data):
    result = run("lexicon", data / "formats" / "maxprograms-en-fr.xlf", "--strict")
    assert "\nerror\terreur\t" in result.stdout, result.stderr
