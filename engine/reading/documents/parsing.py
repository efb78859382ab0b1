"""The program of a parser's process: documents come in on standard input, and their blocks or a reason go out.

It ends when its input closes, so it cannot outlive the import by more than one document's time.
"""

import faulthandler
import gc
import os
import pickle
import sys
from contextlib import suppress

from kindof.engine.errors import KindofError
from kindof.engine.limits import DOCUMENT_MEMORY_MEGABYTES
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.formats import Document, read_document
from kindof.engine.reading.documents.refusals import DAMAGED, RefusalError
from kindof.engine.reading.files import reason_for


def main() -> None:
    documents = os.fdopen(0, "rb")
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that no library can print into the answers
    gc.set_threshold(100_000)  # parsers make many small objects, and few cycles
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # the user's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (DOCUMENT_MEMORY_MEGABYTES * 10**6,) * 2)

    while documents.peek(1):
        document, seconds = pickle.load(documents)
        # This watchdog needs no interpreter lock, so it also ends a parser that hangs in native code.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer = _answer(document)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, answers)
        answers.flush()


def _answer(document: Document) -> list[Block] | str | ImportError:
    try:
        return read_document(document)
    except RefusalError as refusal:
        return str(refusal)
    except KindofError as error:
        return reason_for(document.name, error)
    except ImportError as error:
        return error  # a fault of the installation, and not of this document
    except MemoryError:
        return f"Reading it takes over {DOCUMENT_MEMORY_MEGABYTES:,} MB of memory. Split it into smaller documents."
    except Exception:  # parsers meet damage in any way at all
        return DAMAGED


if __name__ == "__main__":
    main()
