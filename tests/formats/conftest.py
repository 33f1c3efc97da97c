"""Small files of each format, made in memory."""

import gzip
import io
import zipfile
from types import SimpleNamespace

import pytest

from crosspair.formats.readers import read_documents
from crosspair.formats.records import ReadOptions
from crosspair.text.document import Skipped

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    held = io.BytesIO()
    with zipfile.ZipFile(held, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return held.getvalue()


def docx(body, notes="", doctype=""):
    def related(kind, target):
        return f'<Relationships><Relationship Type="{RELATION}/{kind}" Target="{target}"/></Relationships>'

    spaces = f'xmlns:w="{WORD}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    return zipped(
        {
            "_rels/.rels": related("officeDocument", "/word/document2.xml"),
            "word/document2.xml": f"{doctype}<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/_rels/document2.xml.rels": related("footnotes", "footnotes.xml"),
            "word/footnotes.xml": f"<w:footnotes {spaces}>{notes}</w:footnotes>",
        }
    )


def pdf(*pages):
    """Each page is a list of (x, y, glyphs), drawn from left to right in glyphs 6 points wide.

    The glyphs are a string, or a list in which one glyph may stand for several letters.
    """
    glyphs = sorted({glyph for page in pages for *_, line in page for glyph in line} - {" "})
    codes = {" ": 32} | {glyph: 33 + number for number, glyph in enumerate(glyphs)}
    letters = "".join(f"<{code:02x}> <{glyph.encode('utf-16-be').hex()}>\n" for glyph, code in codes.items())

    def stream(content):
        return f"<</Length {len(content)}>>\nstream\n{content}\nendstream"

    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/ToUnicode 4 0 R>>",
        stream(f"1 begincodespacerange <00> <ff> endcodespacerange\n{len(codes)} beginbfchar\n{letters}endbfchar"),
    ]
    for page in pages:
        resources = "/Resources<</Font<</F 3 0 R>>>>/MediaBox[0 0 600 800]"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects) + 2} 0 R>>")
        drawn = (f"BT /F 10 Tf {x} {y} Td <{bytes(map(codes.get, line)).hex()}> Tj ET" for x, y, line in page)
        objects.append(stream("\n".join(drawn)))
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF\n".encode()


def record(url, body, headers="Content-Type: text/html", status=200, packed=False):
    block = f"HTTP/1.1 {status} OK\r\n{headers}\r\n\r\n".encode() + (body.encode() if isinstance(body, str) else body)
    head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    whole = head.encode() + block + b"\r\n\r\n"
    return gzip.compress(whole, mtime=0) if packed else whole


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(zip=zipped, docx=docx, pdf=pdf, record=record)


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def read():
    """Gives a path's texts by id, and its skips."""

    def read(path, **options):
        items = list(read_documents(path, ReadOptions(**options)))
        texts = {item.id: item.text for item in items if not isinstance(item, Skipped)}
        return texts, [item for item in items if isinstance(item, Skipped)]

    return read
