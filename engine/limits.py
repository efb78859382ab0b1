"""The stated limits on what users give. Each is well above real use, and docs/data.md lists them."""

UPLOAD_MEGABYTES = 4000  # an upload is held in the server's memory
ASKED_TERMS = 10_000  # in one query, or in Explore's List
TAXONOMY_TERMS = 100_000  # concepts in a term list, which is held in memory
LONGEST_TERM = 300  # characters
LONGEST_LINE = 10_000_000  # characters, in a table or a gold file
TABLE_ROWS = 1_000_000  # of gold sets, pairs and lists, which are read whole
SHEET_CELLS = 50_000_000  # from A1 to the last one that is filled
SPARSE_SHEET_CELLS = 100_000  # are always allowed
SPARSE_SHEET_RATIO = 100  # to the filled ones, beyond them

# No fixed size tells a large corpus from a small file that unpacks without end, but text packs about five to one.
UNPACKED_MEGABYTES = 100  # are always allowed
UNPACKED_RATIO = 200  # to the packed size, beyond them

# For each PDF, Word file, web page or other document, which its parser holds whole.
DOCUMENT_MEGABYTES = 500  # packed or unpacked
MARKUP_MEGABYTES = 50  # of HTML or Markdown
DOCUMENT_SECONDS = 30  # and more for a large one:
DOCUMENT_SECONDS_PER_MEGABYTE = 5
DOCUMENT_MEMORY_MEGABYTES = 4000
DOCUMENT_NESTING = 200  # elements within one another
