"""Times text extraction beside the underlying libraries alone, and checks that the format changes no result.

python benchmarks/extraction.py speed FOLDER...           # each holds HTML, DOCX or PDF files of one kind
python benchmarks/extraction.py formats SET LANGUAGE OUT  # needs LibreOffice; SET holds src.jsonl.gz and so on
"""

import argparse
import html
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from timing import side_by_side

KINDS = {"html": "html:HTML (StarWriter)", "docx": "docx:MS Word 2007 XML", "pdf": "pdf"}
RIGHT_TO_LEFT = {"ar", "fa", "he", "ur"}


def library_alone(file: Path) -> str:
    """The least that gives a file's raw text, with the libraries that crosspair uses."""
    if file.suffix == ".pdf":
        import pypdfium2

        return "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(file.read_bytes()))
    from lxml import etree

    if file.suffix == ".docx":
        with zipfile.ZipFile(file) as archive:
            return "".join(etree.fromstring(archive.read("word/document.xml")).itertext())
    import chardet

    data = file.read_bytes()
    markup = data.decode(chardet.detect(data, max_bytes=len(data) + 1)["encoding"] or "utf-8").encode()
    return "".join(etree.fromstring(markup, etree.HTMLParser(encoding="utf-8")).itertext())


def usual_tool(file: Path) -> str:
    if file.suffix == ".pdf":
        return subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True).stdout
    if file.suffix == ".docx":
        import docx

        return "\n".join(paragraph.text for paragraph in docx.Document(str(file)).paragraphs)
    import trafilatura

    return trafilatura.extract(file.read_bytes()) or ""


def extract(way: str, folder: Path) -> None:
    if way.isdecimal():
        from crosspair.formats.readers import read_documents
        from crosspair.formats.records import ReadOptions
        from crosspair.workers import Workers

        texts = (item[1] for item in read_documents(folder, ReadOptions(), Workers(int(way))))
    else:
        files = (file for file in folder.rglob("*") if file.suffix[1:] in KINDS)
        texts = map(library_alone if way == "library" else usual_tool, files)
    print(sum(map(len, texts)))


def speed(folders: list[Path], repeats: int, tools: bool) -> None:
    for folder in folders:
        ways = ["library", "1", "2", *["tool"] * tools]
        costs = side_by_side({way: [sys.executable, __file__, "extract", way, folder] for way in ways}, repeats)
        print(folder)
        for way, cost in costs.items():
            name = f"crosspair --threads {way}" if way.isdecimal() else way
            print(f"  {name}: {cost}; {cost.seconds / costs['library'].seconds:.2f} times the library's time")


def converted(texts: dict[str, str], language: str, folder: Path) -> None:
    """Write the texts as plain files, and have LibreOffice save them in each other format."""
    direction = "rtl" if language in RIGHT_TO_LEFT else "ltr"
    for kind in "txt", "pages":
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for id_, text in texts.items():
        body = "".join(f'<p dir="{direction}">{html.escape(line)}</p>' for line in text.splitlines())
        (folder / "txt" / f"{id_}.txt").write_text(text, "utf-8")
        (folder / "pages" / f"{id_}.html").write_text(f'<html><meta charset="utf-8"><body>{body}', "utf-8")
    office = ["soffice", f"-env:UserInstallation={(folder.parent / 'profile').resolve().as_uri()}"]
    for kind, export in KINDS.items():
        if not (folder / kind).is_dir():
            options = ["--infilter=HTML (StarWriter)", "--convert-to", export, "--outdir", folder / kind]
            subprocess.run([*office, *options, *sorted((folder / "pages").iterdir())], capture_output=True, check=True)


def formats(data: Path, language: str, output: Path, count: int) -> None:
    from crosspair.documents.align import align_documents
    from crosspair.formats.pairs import read_pairs
    from crosspair.inputs import load_corpus
    from crosspair.sentences.align import align_sentences

    gold = read_pairs(data / "gold.tsv")[:count]
    for side, (name, code) in enumerate([("src", language), ("tgt", "en")]):
        corpus = load_corpus(data / f"{name}.jsonl.gz", name)
        texts = dict(zip(corpus.ids, corpus.texts, strict=True))
        converted({pair[side]: texts[pair[side]] for pair in gold}, code, output / name)

    def results() -> Iterator[tuple[str, set[object], set[object]]]:
        for kind in "txt", *KINDS:
            pairs = align_documents(output / "src" / kind, output / "tgt" / kind)
            rows = align_sentences(pairs.source, pairs.target, pairs=pairs)
            documents: set[object] = {(Path(pair.source_id).stem, Path(pair.target_id).stem) for pair in pairs}
            yield kind, documents, {(*row.source.split(), "|", *row.target.split()) for row in rows if all(row[:2])}

    (_, documents, sentences), *others = results()
    print(f"txt: {len(documents)} document pairs, {len(documents & set(gold))} right; {len(sentences)} sentence pairs")
    for kind, own_documents, own_sentences in others:
        same = len(sentences & own_sentences) / len(sentences)
        print(f"{kind}: {len(documents ^ own_documents)} document pairs differ; {same:.1%} of sentence pairs the same")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = parser.add_subparsers(required=True)
    job = jobs.add_parser("speed")
    job.add_argument("folders", type=Path, nargs="+")
    job.add_argument("--repeats", type=int, default=3)
    job.add_argument("--tools", action="store_true", help="also time trafilatura, python-docx and pdftotext")
    job.set_defaults(job=speed)
    job = jobs.add_parser("formats")
    job.add_argument("data", type=Path)
    job.add_argument("language")
    job.add_argument("output", type=Path)
    job.add_argument("--count", type=int, default=40, help="pairs of documents")
    job.set_defaults(job=formats)
    job = jobs.add_parser("extract")
    job.add_argument("way")
    job.add_argument("folder", type=Path)
    job.set_defaults(job=extract)
    arguments = vars(parser.parse_args())
    arguments.pop("job")(**arguments)


if __name__ == "__main__":
    main()
