import bz2
import gzip
from xml.sax.saxutils import escape

import pytest

from crosspair.errors import InputError
from crosspair.formats.mediawiki import is_dump, read_dump
from crosspair.formats.pages import links_in, names_in, read_page_links, read_scores
from crosspair.reuse.builder.build import build_reuse_corpus

pytest.importorskip("mwparserfromhell", reason="the 'builder' extra is absent")

MARKUP = """{{Infobox|nom=Chat}}[[Fichier:Chat.jpg|vignette|Un [[chat]]]]
Le '''chat''' est un [[Mammalia|mammifère]]<ref>Buffon</ref> &amp; un ami.<!-- à revoir -->
== Mœurs ==
{| class="wikitable"
| 4 || pattes
|}
* Il dort. [[Fichier:Lit.jpg|20px]]__NOTOC__
; Voir [[Image:Plan.png|vignette|Un plan]] aussi
[[Catégorie:Félin|Chat]] [[category:animal_domestique]] [[en:Cat]] [[:Catégorie:Chien|Chiens]]"""


def page(number, title, *revisions, extra="<ns>0</ns>"):
    texts = "".join(f"<revision><id>9</id><text>{escape(markup)}</text></revision>" for markup in revisions)
    return f"<page><title>{title}</title>{extra}<id>{number}</id>{texts}</page>"


def dump(*pages):
    return (
        '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo>'
        "<base>https://wiki.example/wiki/Accueil</base><namespaces>"
        '<namespace key="0"/><namespace key="6">Fichier</namespace><namespace key="14">Catégorie</namespace>'
        f"</namespaces></siteinfo>{''.join(pages)}</mediawiki>"
    ).encode()


@pytest.mark.parametrize(
    ("name", "pack"), [("w.XML", bytes), ("w.xml.gz", gzip.compress), ("w1.xml-p1p99.bz2", bz2.compress)]
)
def test_a_dump_gives_articles_as_prose(tmp_path, name, pack):
    others = page(2, "Minou", "x", extra='<ns>0</ns><redirect title="Chat"/>'), page(3, "Aide", "x", extra="<ns>1</ns>")
    (tmp_path / name).write_bytes(pack(dump(page(1, "Le chat", "ébauche", MARKUP), *others)))
    assert is_dump(tmp_path / name)
    (article,) = read_dump(tmp_path / name)
    assert article[:2] == ("1", "Le chat est un mammifère & un ami.\nMœurs\nIl dort.\nVoir aussi\nChiens")
    assert article.fields == {
        "title": "Le chat",
        "url": "https://wiki.example/wiki/Le_chat",
        "categories": ["Félin", "Animal domestique"],
        "counterpart": {"en": "Cat"},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [(dump()[:-5], "not well-formed"), (b"<html/>", "not a MediaWiki dump"), (bz2.compress(dump())[:-20], "cut short")],
)
def test_a_bad_dump_is_named(tmp_path, content, message):
    (tmp_path / "w.xml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_dump(tmp_path / "w.xml"))


def test_a_dump_pulls_in_no_other_file(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    declaration = f'<!DOCTYPE mediawiki [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'.encode()
    (tmp_path / "w.xml").write_bytes(declaration + dump(page(1, "A", "Text HERE")).replace(b"HERE", b"&e;"))
    assert [article.text for article in read_dump(tmp_path / "w.xml")] == ["Text"]


def test_a_corpus_is_built_from_two_dumps_and_their_links(languages, tmp_path):
    pytest.importorskip("infomap", reason="the 'builder' extra is absent")
    for side, name in enumerate("xy"):
        markup = [f"{one['text']}\n[[Category:{one['categories'][0]}]]" for one in languages.pages(24, side)]
        (tmp_path / f"{name}.xml").write_bytes(dump(*(page(n, f"L'{name} {n}", text) for n, text in enumerate(markup))))
    rows = ",".join(rf"({number},'yy','L\'y {number}'),({number},'zz','L\'y 0')" for number in range(24))
    (links := tmp_path / "langlinks.sql.gz").write_bytes(gzip.compress(f"INSERT INTO `l` VALUES {rows};".encode()))
    assert read_page_links(links, "yy")[:2] == [("0", "L'y 0"), ("1", "L'y 1")]
    dumps = tmp_path / "x.xml", tmp_path / "y.xml"
    corpus = build_reuse_corpus(*dumps, bitext=languages.bitext(600), links=links, min_words=50, sources_lang="yy")
    assert sorted(int(document.page_id) for document in corpus.documents) == list(range(24))
    assert sorted(cluster.label for cluster in corpus.clusters) == ["Topic 0", "Topic 1", "Topic 2"]


def test_fields_come_as_lists_strings_or_mappings():
    assert names_in("a, b | c;d") == names_in(["a, b", " c", None, "d"]) == ["a, b", "c", "d"]
    assert names_in(None) == links_in({"de": "Katze"}, "en") == []
    assert links_in({"EN-us": "A; B"}, "en") == links_in("A; B", "en") == ["A; B"]


@pytest.mark.parametrize(
    "content",
    [
        "0.5\n1\n0.25\n",
        "0,5\n1\n0,25\n",
        "Score\n0,5\n\n1,0\n0,25",
        "a\tb\t.5\nc\td\t1\ne\tf\t.25",
        "score;n\n0,5;7\n1;8\n.25;9",
    ],
)
def test_scores_are_read_as_people_save_them(tmp_path, content):
    (tmp_path / "scores.txt").write_text(content)
    assert read_scores(tmp_path / "scores.txt") == [0.5, 1, 0.25]


def test_useless_links_and_scores_are_named(tmp_path):
    (path := tmp_path / "table.tsv").write_text("0.5\n85\n")
    with pytest.raises(InputError, match=r"table\.tsv:2: a score must be from 0 to 1, not 85"):
        read_scores(path)
    with pytest.raises(InputError, match="holds no links"):
        read_page_links(path, "en")
