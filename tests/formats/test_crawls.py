"""Web archives, warc2text folders and WMT16 files; one crawl in two languages; addresses as evidence."""

import base64
import gzip
import zlib

import brotli
import pytest

from crosspair.documents.align import align_documents
from crosspair.errors import InputError
from crosspair.formats.addresses import pairs_by_address
from crosspair.formats.compression import zstd
from crosspair.formats.limits import reading
from crosspair.formats.pairs import read_pairs
from crosspair.formats.skips import PassedOver
from crosspair.inputs import load_both, load_corpus

PAGE = "<p>Un café</p>".encode()


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_real_archives(data, read):
    example, iana = (read(data / "formats" / name) for name in ("example.warc.gz", "chunked.warc"))
    assert example[0]["http://example.com/"].startswith("Example Domain\n\nThis domain is established to be used")
    assert "The global coordination of the DNS Root, IP addressing, and" in iana[0]["http://www.iana.org/"]
    assert (len(example[0]), len(iana[0]), example[1], iana[1]) == (1, 1, [], [])


def test_every_way_of_sending_a_page(make, save, read):
    html = "Content-Type: text/html"
    ways = [
        (PAGE, html),
        (b"<html>" + PAGE, "Server: none"),
        (PAGE, f"{html}; charset=ISO-8859-1"),
        (PAGE, f"{html}\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"),
        (PAGE.decode().encode("mac-roman"), f'{html}; charset="macintosh"'),
        (b"4\r\n%b\r\nb;x=1\r\n%b\r\n0\r\n\r\n" % (PAGE[:4], PAGE[4:]), f"{html}\r\ntransfer-encoding: Chunked"),
        (gzip.compress(PAGE), f"{html}\r\nContent-Encoding: gzip"),
        (zlib.compress(PAGE, wbits=-15), f"{html}\r\nContent-Encoding: deflate"),
        (brotli.compress(PAGE), f"{html}\r\nContent-Encoding: br"),
        (zstd.compress(PAGE), f"{html}\r\nContent-Encoding: zstd"),
        (make.pdf([(50, 700, "Un café")]), "Content-Type: application/pdf"),
    ]
    records = [make.record(f"http://site.example/{number}", *way) for number, way in enumerate(ways)]
    texts, skips = read(save("a.warc", b"".join(records)))
    assert (list(texts.values()), skips) == (["Un café"] * len(ways), [])


def test_errors_images_and_later_captures_are_listed_but_are_no_failures(make, save):
    records = [
        make.record("http://site.example/a", "first"),
        make.record("http://site.example/a", "second"),
        make.record("http://site.example/b", "Not found", status=404),
        make.record("http://site.example/c", b"\x89PNG", "Content-Type: image/png"),
    ]
    with reading(strict=True) as skipped:
        assert list(load_corpus(save("a.warc", b"".join(records)), "source").texts) == ["first"]
    assert [skip.unreadable for skip in skipped] == [False] * 3


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("where", [0, 1, 2])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2 + 25],
        lambda data: data[:2] + b"junk" + data[6:],
        lambda data: data[:-30] + data[-20:],
    ],
    ids=["cut", "start", "hole"],
)
def test_one_damaged_record_does_not_end_the_run(make, save, read, packed, where, damage):
    records = [
        make.record(f"http://site.example/{n}", f"page {n} " + PAGE.decode() * 9, packed=packed) for n in range(3)
    ]
    records[where] = damage(records[where])
    texts, skips = read(save("a.warc.gz" if packed else "a.warc", b"".join(records)))
    assert list(texts) == [f"http://site.example/{n}" for n in range(3) if n != where]
    assert len(skips) == 1
    assert not isinstance(skips[0], PassedOver)


def test_one_undecodable_page_does_not_end_the_run(make, save, read):
    records = [make.record("http://site.example/a", bytes(range(256)) * 9), make.record("http://site.example/b", PAGE)]
    texts, (skip,) = read(save("a.warc.gz", gzip.compress(b"".join(records))))
    assert list(texts) == ["http://site.example/b"]
    assert skip.place.endswith("http://site.example/a")


def test_warc2text_folders(save, read):
    text = save("out/fr/text.gz", gzip.compress(f'{encoded("Un café")}\n\n!!!\n"En JSON"\n'.encode()))
    save("out/fr/url.gz", gzip.compress(b"http://a/\nhttp://b/\nhttp://c/\nhttp://d/\n"))
    save("out/fr/mime.gz", gzip.compress(b"text/html\n" * 4))
    for path in text, text.parent, text.parent.parent:
        texts, (skip,) = read(path)
        assert texts == {"http://a/": "Un café", "http://b/": "", "http://d/": "En JSON"}
        assert skip.place == f"{text}:3"
    save("out/fr/url.gz", gzip.compress(b"http://a/\n"))
    with pytest.raises(InputError, match=r"has 4 lines but .* has 1"):
        read(text)


def test_lett_files_are_split_by_their_own_labels(save):
    rows = [("en", "http://a/en", "Taxi"), ("fr", "http://a/fr", "Taxi !"), ("fr", "http://a/b", "Métro")]
    lines = [f"{tag}\ttext/html\tcharset=utf-8\t{url}\t{encoded('<p>')}\t{encoded(text)}\n" for tag, url, text in rows]
    source, target = load_both(save("a.lett", "".join(lines) + "cut short\n"), None)
    assert (list(source.texts), target.ids, len(source.skipped)) == (["Taxi !", "Métro"], ["http://a/en"], 1)


@pytest.fixture
def site(example):
    return {f"{file.parent.name}/{file.name}": file.read_text("utf-8") for file in sorted(example.glob("*/*.txt"))}


def test_a_mixed_collection_is_split_by_detected_language(site):
    site["de/eins"] = "Die Bremsen eines Fahrrads müssen vor jeder langen Fahrt geprüft werden."
    with reading() as skipped:
        source, target = load_both(site, None)
    assert [{id_[:2] for id_ in side.ids} for side in (source, target)] == [{"fr"}, {"en"}]
    assert [(skip.place, skip.reason) for skip in skipped] == [("de/eins", "in de")]
    assert [len(side) for side in load_both(site, None, languages=("EN-us", "de"))] == [7, 1]
    with pytest.raises(InputError, match=r"no document in 'fi', only in en \(7\), fr \(7\), de \(1\)"):
        load_both(site, None, languages=("fi", None))


def test_one_language_is_no_pair(example):
    with pytest.raises(InputError, match=r"only in fr \(7\). Give a second collection"):
        load_both(example / "fr", example / "fr")


@pytest.mark.parametrize(
    ("french", "english", "twins"),
    [
        ("http://shop.example/fr/about", "https://www.shop.example/en/about/", True),
        ("http://shop.example/fr-CA/about.html", "http://shop.example/about.html", True),
        ("http://fr.shop.example/a", "http://en.shop.example/a", True),
        ("http://shop.test/a", "http://shop.example/a", True),
        ("http://shop.example/a?id=3&lang=fr", "http://shop.example/a?id=3", True),
        ("http://shop.example/Fran%C3%A7ais/index.html", "http://shop.example/English/", True),
        ("2024/report_FR.docx", "2024/report-eng.pdf", True),
        ("guide.html", "guide.html", True),
        ("http://shop.example/fr/a?id=3", "http://shop.example/en/a?id=4", False),
        ("http://shop.example/fresh", "http://shop.example/sh", False),
        ("http://shop.example/fr/a", "http://other.example/en/a", False),
        ("12", "12", False),
        ("a.jsonl:1", "a.jsonl:1", False),
    ],
)
def test_addresses_that_differ_only_by_a_language_marker(french, english, twins):
    source, target = load_both({french: "un"}, {english: "one"}, languages=("fr", "en"))
    assert len(pairs_by_address(source, target)[0]) == twins


def test_addresses_count_for_as_much_as_the_texts_bear_them_out(news):
    def scores(address_of_english):
        # Single sentences leave the texts in some doubt.
        french = {f"http://site.example/fr/{number}": text for number, text in enumerate(news("fr")[:150])}
        english = {address_of_english(number): text for number, text in enumerate(news("en")[:150])}
        pairs = align_documents(french, english, src_lang="fr", tgt_lang="en", min_score=0)
        return {(source, target): score for source, target, score, _ in zip(*pairs.matches, strict=True)}

    def right(found):
        return sum(source == target and score >= 0.5 for (source, target), score in found.items())

    plain = scores(lambda number: f"http://site.example/other/{number}")
    assert scores(lambda number: f"http://site.example/en/{(number + 75) % 150}") == pytest.approx(plain)
    assert right(scores(lambda number: f"http://site.example/en/{number}")) > right(plain)
    sure = [int(source) for source, _ in sorted(plain, key=plain.get, reverse=True)[:2]]
    swapped = scores(lambda number: f"http://site.example/en/{dict([sure, sure[::-1]]).get(number, number)}")
    assert min(swapped[number, number] for number in sure) > 0.5


def test_one_crawl_gives_the_pairs_that_pipelines_read(run, make, save, site, example, tmp_path):
    records = (make.record(f"http://site.example/{id_}", text, packed=True) for id_, text in site.items())
    result = run("docs", save("a.warc.gz", b"".join(records)), "-o", tmp_path / "pairs.wmt16")
    gold = [
        f"http://site.example/fr/{one}\thttp://site.example/en/{other}"
        for one, other in read_pairs(example / "gold.tsv")
    ]
    assert sorted((tmp_path / "pairs.wmt16").read_text("utf-8").splitlines()) == sorted(gold), result.stderr


def test_docalign_numbers_count_every_line_from_one(save, site, example, tmp_path):
    names = {tag: ["unreadable", *(id_[3:] for id_ in site if id_.startswith(tag))] for tag in ("fr", "en")}
    for tag, own in names.items():
        save(f"{tag}/text", "!\n" + "".join(encoded(site[f"{tag}/{name}"]) + "\n" for name in own[1:]))
        save(f"{tag}/url", "\n".join(own))
    align_documents(tmp_path / "fr", tmp_path / "en", line_numbers=True).write(tmp_path / "a.docalign")
    header, *rows = (line.split("\t") for line in (tmp_path / "a.docalign").read_text("utf-8").splitlines())
    assert header == ["mt_doc_aligner_score", "idx_translated", "idx_trg"]
    found = {(names["fr"][int(one) - 1], names["en"][int(other) - 1]) for _, one, other in rows}
    assert found == set(read_pairs(example / "gold.tsv"))
