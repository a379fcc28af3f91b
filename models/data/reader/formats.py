"""What sort of file this is. Its first bytes decide, since names often mislead."""

import re

from models.data.reader.limits import MAX_BYTES, MEGABYTE
from models.errors import Refusal

ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FILES = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00\x00\x00\x00|....ftyphei",
    "a PDF document": rb"%PDF-",
    "a compressed archive": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
    "in a database's or statistics program's own format": rb"SQLite format|PAR1\x15|ARROW1|\x89HDF|\$FL[23]|\x93NUMPY",
    "a rich-text document": rb"\{\\rtf",
    "a web page or XML": rb"(?:\xef\xbb\xbf)?\s*<(?i:\?xml|!doctype|html|table|svg)",
    "JSON": rb'(?:\xef\xbb\xbf)?\s*(?:(?:\[\s*)?\{\s*"|\[\s*\[)',
}


def check_file(name: str, content: bytes) -> None:
    if len(content) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit. Load a sample of it.")
    for description, signature in _OTHER_FILES.items():
        if re.match(signature, content[:256], re.DOTALL):
            raise Refusal(
                f"{name} is {description}, not a table that can be read here. Save the table as CSV or .xlsx."
            )


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP, _OLD_OFFICE))
