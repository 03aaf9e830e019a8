"""Telling XML files of annotations apart, and reading them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from ...errors import StudioError
from ...storage.text import read_text
from ...storage.walk import spot
from .tidy import Size

XML_NAME = re.compile(r"\.xml$", re.IGNORECASE)
_SNIFFED_FILES = 30


def _start_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(4096).replace(b"\0", b"").lower()


def is_voc(path: Path) -> bool:
    return bool(re.search(rb"<annotation[\s>]", _start_of(path)))


def is_cvat(path: Path) -> bool:
    start = re.sub(rb"(?s)<!--.*?-->", b"", _start_of(path))
    return bool(re.search(rb"<annotations(\s[^>]*)?>\s*<(version>|meta>|image\s[^>]*name=|track\s)", start))


def first_xml_files(path: Path) -> Iterator[Path]:
    return islice(spot(path, XML_NAME), _SNIFFED_FILES)


def read_xml(path: Path) -> Element:
    """With the names of elements and attributes in lower case."""
    try:
        # The declaration is dropped, as the text is decoded already and expat knows few encodings.
        text = re.sub(r"^\s*<\?xml.*?\?>", "", read_text(path))
        # Scripts that fill in a template leave the & of a path such as R&D as it is.
        root: Element = fromstring(text if "<![CDATA[" in text else re.sub(r"&(?!#?\w+;)", "&amp;", text))
    except ParseError as error:
        raise StudioError(f"it is not valid XML: {error}", path) from None
    except DefusedXmlException:
        raise StudioError("it declares XML entities, which are never expanded", path) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
        if element.keys():
            element.attrib = {name.lower(): value for name, value in element.items()}
    return root


def text_at(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def number_from(text: str, what: str) -> float:
    try:
        return float(re.sub(r",(?!\d{3}$)", ".", text))
    except ValueError:
        raise StudioError(f"{what} is {text!r}, not a number" if text else f"{what} is missing") from None


def size_from(width: str, height: str) -> Size | None:
    match = re.fullmatch(r"(\d{1,9})(?:[.,]0*)? (\d{1,9})(?:[.,]0*)?", f"{width.strip()} {height.strip()}")
    return (int(match[1]), int(match[2])) if match else None
