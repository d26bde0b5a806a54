"""A PDF's text layer."""

import io
import logging
import re
import unicodedata

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

# pypdf logs each flaw that it reads past, quoting the file's own bytes.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)

_LIGATURE = re.compile("[\ufb00-\ufb06]")


def pdf_text(data: bytes) -> str:
    try:
        pages = [page.extract_text().strip() for page in PdfReader(io.BytesIO(data)).pages]
    except FileNotDecryptedError:
        raise ValueError("it is a PDF that needs a password") from None
    except DependencyError:
        raise ValueError("it is an encrypted PDF, which needs `pip install cryptography`") from None
    except Exception:  # a damaged file can raise nearly anything
        raise ValueError("it is damaged, or not a PDF") from None
    if not any(pages):
        raise ValueError("it is a PDF with no text layer; a scan needs OCR first")
    text = "\n\n".join(filter(None, pages))
    return _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
