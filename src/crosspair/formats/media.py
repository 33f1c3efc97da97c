"""Kinds of file, by extension."""


def _extensions(names: str) -> tuple[str, ...]:
    return tuple(f".{name}" for name in names.split())


HTML = _extensions("html htm xhtml shtml")
MARKDOWN = _extensions("md markdown")
PAGES = frozenset(HTML + MARKDOWN)
SPREADSHEETS = _extensions("xlsx xlsm xls ods")
XLIFF = _extensions("xlf xliff sdlxliff mqxliff mxliff")
IMAGES = _extensions("png jpg jpeg gif bmp tif tiff webp avif heic ico svg svgz xpm eps")
WEB_CODE = _extensions("css js mjs map wasm woff woff2 ttf otf eot")
RECORDINGS = _extensions("mp3 mp4 m4a ogg wav webm mov avi")
PAGE_PARTS = frozenset(IMAGES + WEB_CODE + RECORDINGS)
OTHER_OFFICE = _extensions("doc rtf odt pages wpd ppt pptx odp epub")
OTHER_ARCHIVES = _extensions("tar tgz 7z rar")
