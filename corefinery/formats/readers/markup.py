"""XML and SGML, read without DTDs or declared entities."""

import html
import re
from xml.etree import ElementTree

from corefinery.formats.inputs import InputFile, MalformedError

# Stricter than HTML, which would also read the `&not` of `R&notes` as a reference.
REFERENCE = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,6});", re.I)


def unescape(text: str) -> str:
    return REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)


def parse_xml(file: InputFile) -> ElementTree.Element:
    """Parse bytes, so that the file's own declaration names its encoding."""
    data = file.data().lstrip()
    if b"<!ENTITY" in data:
        raise MalformedError("declares XML entities, which are never expanded; remove the DTD")
    try:
        return ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise MalformedError(f"is not well-formed XML: {error}", error.position[0]) from None
    except (LookupError, ValueError) as error:
        raise MalformedError(f"declares an encoding that cannot be read: {error}") from None
