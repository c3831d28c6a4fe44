"""A reducer that gathers a key's visits by page, and prints its ten busiest pages."""
import sys
from collections import defaultdict
from itertools import groupby

rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
for key, group in groupby(rows, key=lambda row: row[0]):
    pages = defaultdict(list)
    for _, visitor, url, day in group:
        pages[url].append({"visitor": visitor, "day": day})
    for url in sorted(pages, key=lambda url: -len(pages[url]))[:10]:
        print(key, url, len(pages[url]), sep="\t")
