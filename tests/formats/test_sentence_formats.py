import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from crosspair.errors import InputError
from crosspair.formats.aligned_text import write_aligned_text
from crosspair.formats.links import Link, read_links, write_links
from crosspair.formats.tmx_output import Unit, write_tmx

PAIRS = [
    ("می\u200cخواهم بروم؟ «بله»", "I want to go 👩\u200d🚀"),
    ('<b>a & b</b> "c" ]]> &amp;', "<!-- x --> <?y?> 'z'"),
    ("two  spaces\tand a\nbreak\r", "=1+1"),
]


def test_translate_toolkit_reads_the_same_text_back(tmp_path):
    tmx = pytest.importorskip("translate.storage.tmx", reason="translate-toolkit is absent")
    write_tmx(tmp_path / "a.tmx", [Unit(*pair, {"x-score": "0.9"}) for pair in PAIRS], "fa", "en_GB")
    assert [(unit.source, unit.target) for unit in tmx.tmxfile.parsefile(str(tmp_path / "a.tmx")).units] == PAIRS


def test_tmx_has_the_required_header_and_the_source_first(tmp_path):
    write_tmx(tmp_path / "a.tmx.gz", [Unit("a\x00b\x0cc\x1b\ud800\uffff", "d", {"x-id": '<"\x01>'})], "pt_BR", 'e"n')
    root = etree.fromstring(gzip.decompress((tmp_path / "a.tmx.gz").read_bytes()))
    required = {"creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"}
    assert required <= set(root.find("header").attrib)
    assert root.xpath("//tu/*/@xml:lang") == ["pt-BR", 'e"n']
    assert root.xpath("//tu//text()[normalize-space()]") == ['<">', "ab c", "d"]


@given(st.text(st.characters()))
def test_no_text_spoils_a_tmx_file(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.tmx"
    write_tmx(path, [Unit(text, "b")], "de", "en")
    read = etree.parse(path).find(".//seg").text or ""
    assert [c for c in read if c.isprintable() and c != " "] == [c for c in text if c.isprintable() and c != " "]


def test_links_read_back(tmp_path):
    links = [Link((0, 1), (2,), 0.75, ("a", "b c")), Link((), (3,), 0.0, ("a", "b c")), Link((0,), (0,), 1, ("d", "e"))]
    write_links(tmp_path / "a.links", links, headed=True)
    assert (tmp_path / "a.links").read_text().startswith("# a\tb c\n[0, 1]:[2]:0.7500\n[]:[3]:0.0000\n# d\te\n")
    assert list(read_links(tmp_path / "a.links")) == links


def test_links_as_others_write_them(tmp_path):
    (tmp_path / "a").write_text("# by hand\r\n[1,0] : [2]\r\n\r\n[2]:[]:1e-3\r\n", "utf-16")
    assert list(read_links(tmp_path / "a")) == [Link((0, 1), (2,)), Link((2,), (), 0.001)]
    (tmp_path / "a").write_text("[0]:[0]\n1\t1\n")
    with pytest.raises(InputError, match=r"a:2: expected a link"):
        list(read_links(tmp_path / "a"))


def test_aligned_text_has_one_line_for_each_pair(tmp_path):
    write_aligned_text(tmp_path / "corpus.txt", [("a\nb\u2028c", "d"), ("e", "f\rg")])
    assert (tmp_path / "corpus.source.txt").read_bytes() == b"a b c\ne\n"
    assert (tmp_path / "corpus.target.txt").read_bytes() == b"d\nf g\n"


def test_a_failure_leaves_no_file(tmp_path):
    def pairs():
        yield "a", "b"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_aligned_text(tmp_path / "corpus.txt", pairs())
    assert not list(tmp_path.iterdir())
